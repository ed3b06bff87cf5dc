//! Asheron's Call messages and their reliable transport.
pub mod transport;
