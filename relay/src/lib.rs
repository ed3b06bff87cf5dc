//! Carries datagrams between WebSockets and UDP.
