//! Makes the next step of each cluster in the working tree.
