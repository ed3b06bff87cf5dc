//! Animation, motion and collision.
