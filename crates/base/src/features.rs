//! What a player picks for a character's face. It goes over the wire, and the data files give it a look.

/// A face, as chosen from the lists of a heritage and sex. Shades run from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Features {
    pub hair_style: u32,
    pub hair_colour: u32,
    pub hair_shade: f64,
    pub skin_shade: f64,
    pub eyes: u32,
    pub eye_colour: u32,
    pub nose: u32,
    pub mouth: u32,
}
