//! Finds the CRDs that objects are judged by.
