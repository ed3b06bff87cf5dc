//! Asheron's Call in a browser tab: the page, the relay and a practice world.
