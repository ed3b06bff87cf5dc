//! Asheron's Call messages and their reliable transport.
