//! The protocol against bytes that ACE and the original client wrote.

mod message;
mod transport;
