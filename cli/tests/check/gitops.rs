//! Repositories as Flux and Argo CD build them.
