//! Sounds, and the tables that give objects theirs.

use portalspace_base::{
    RecordId,
    codec::{Codec, List, Writer},
    layout,
};

use crate::{
    Table,
    format::{Keyed, read_bytes, write_bytes},
};

derived_layout! {
    /// One sound (0x0A).
    #[derive(Default)]
    pub struct Wave {
        let header_length: usize as u32 = header.len();
        let data_length: usize as u32 = data.len();
        /// A Windows `WAVEFORMATEX`.
        pub header: Vec<u8> [with |r| read_bytes(r, header_length), write_bytes],
        pub data: Vec<u8> [with |r| read_bytes(r, data_length), write_bytes],
    }
}

layout! {
    /// An object's sounds (0x20). The file's form is a tree, of which the game uses only the root's
    /// children.
    #[derive(Default)]
    pub struct SoundTable {
        pub root_key: u32,
        pub root_choices: Vec<SoundChoice> as List<u32>,
        /// By the number that hooks and the server name a sound with.
        pub sounds: Table<u32, Sound> as Keyed<u32>,
    }

    #[derive(Default)]
    pub struct Sound {
        pub choices: Vec<SoundChoice> as List<u32>,
        /// Zero in the game's own files.
        pub child_count: u32,
    }

    #[derive(Copy, Default)]
    pub struct SoundChoice {
        pub wave: RecordId,
        pub priority: f32,
        pub probability: f32,
        pub volume: f32,
    }
}

impl Wave {
    const PCM: u16 = 1;
    const MP3: u16 = 0x55;

    /// A sound of 16-bit samples on one channel.
    pub fn mono(samples_per_second: u32, samples: &[i16]) -> Self {
        let rates = [samples_per_second, 2 * samples_per_second];
        let header = (([Self::PCM, 1], rates), [2u16, 16, 0]).to_bytes();
        Self { header, data: samples.iter().flat_map(|sample| sample.to_le_bytes()).collect() }
    }

    /// The sound as a file that a browser can decode: WAV, or MP3 if that is what it holds.
    pub fn to_file(&self) -> Vec<u8> {
        if self.header.starts_with(&Self::MP3.to_le_bytes()) {
            return self.data.clone();
        }
        let chunk = |name: &[u8], body: &[u8]| {
            let mut w = Writer::default();
            w.bytes(name);
            w.put(&(body.len() as u32));
            w.bytes(body);
            w.bytes(&[0][..body.len() % 2]);
            w.into_bytes()
        };
        let chunks = [b"WAVE".to_vec(), chunk(b"fmt ", &self.header), chunk(b"data", &self.data)];
        chunk(b"RIFF", &chunks.concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_become_a_wav_file_and_an_mp3_stays_one() {
        let wav = b"RIFF\x28\0\0\0WAVEfmt \x12\0\0\0\x01\0\x01\0\x11\x2B\0\0\x22\x56\0\0\x02\0\x10\0\0\0data\x02\0\0\0\xFE\xFF";
        assert_eq!(Wave::mono(11025, &[-2]).to_file(), wav);
        assert_eq!(
            Wave { header: vec![0x55, 0, 1, 0], data: vec![0xFF, 0xFB] }.to_file(),
            [0xFF, 0xFB]
        );
    }
}
