//! Asheron's Call messages and their reliable transport.

pub mod message;
pub mod transport;
