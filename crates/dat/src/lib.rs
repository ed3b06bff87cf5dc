//! Asheron's Call data files, read and written.
