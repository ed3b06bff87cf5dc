//! Writes the practice world's art as data files.
