//! The client's rules: login, the world model, interaction and combat.
