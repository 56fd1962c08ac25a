//! Tells when objects were given the versions that they have now.
