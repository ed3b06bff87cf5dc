//! Draws a scene with wgpu.
