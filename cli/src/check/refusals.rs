//! Reports what the API server or a provider's webhook would refuse.
