//! The two ingredients of a packet's checksum: a hash, and a stream of keys that mask it.

use std::collections::VecDeque;

const BLOCK: usize = 256;

/// One direction's checksum keys: Bob Jenkins's ISAAC over an all-zero key, with the seed in its
/// three registers and each block of output used last word first.
#[derive(Clone, Debug)]
pub struct KeyStream {
    memory: Box<[u32; BLOCK]>,
    registers: [u32; 3],
    /// Keys generated and not yet spent, the next one first.
    unspent: VecDeque<u32>,
}

impl KeyStream {
    pub fn new(seed: u32) -> Self {
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        let mut memory = Box::new([0_u32; BLOCK]);
        let mut state = [GOLDEN_RATIO; 8];
        (0..4).for_each(|_| mix(&mut state));
        for _ in 0..2 {
            for words in memory.chunks_exact_mut(state.len()) {
                state.iter_mut().zip(&*words).for_each(|(s, word)| *s = s.wrapping_add(*word));
                mix(&mut state);
                words.copy_from_slice(&state);
            }
        }
        Self { memory, registers: [seed; 3], unspent: VecDeque::new() }
    }

    pub fn next_key(&mut self) -> u32 {
        self.look_ahead(1);
        self.unspent.pop_front().unwrap_or_default()
    }

    /// Whether `key` is one of the next `count`.
    pub(super) fn is_within(&mut self, count: usize, key: u32) -> bool {
        self.look_ahead(count);
        self.unspent.range(..count).rev().any(|&unspent| unspent == key)
    }

    /// Uses up `key` out of turn, if it is one of the next `count`.
    pub(super) fn spend_within(&mut self, count: usize, key: u32) -> bool {
        self.look_ahead(count);
        let found = self.unspent.range(..count).position(|&unspent| unspent == key);
        found.and_then(|at| self.unspent.remove(at)).is_some()
    }

    fn look_ahead(&mut self, count: usize) {
        while self.unspent.len() < count {
            let block = self.next_block();
            self.unspent.extend(block.iter().rev());
        }
    }

    fn next_block(&mut self) -> [u32; BLOCK] {
        let [a, b, c] = &mut self.registers;
        let memory = &mut self.memory;
        *c = c.wrapping_add(1);
        *b = b.wrapping_add(*c);
        std::array::from_fn(|i| {
            let old = memory[i];
            *a ^= [*a << 13, *a >> 6, *a << 2, *a >> 16][i % 4];
            *a = a.wrapping_add(memory[(i + BLOCK / 2) % BLOCK]);
            memory[i] = memory[(old >> 2) as usize % BLOCK].wrapping_add(*a).wrapping_add(*b);
            *b = memory[(memory[i] >> 10) as usize % BLOCK].wrapping_add(old);
            *b
        })
    }
}

fn mix(state: &mut [u32; 8]) {
    for (i, shift) in [11, 2, 8, 16, 10, 4, 8, 9].into_iter().enumerate() {
        let after = state[(i + 1) % 8];
        state[i] ^= if i % 2 == 0 { after << shift } else { after >> shift };
        state[(i + 3) % 8] = state[(i + 3) % 8].wrapping_add(state[i]);
        state[(i + 1) % 8] = after.wrapping_add(state[(i + 2) % 8]);
    }
}

/// The length in the high half, plus the bytes as little-endian words; an incomplete last word
/// counts as big-endian.
pub fn hash32(bytes: &[u8]) -> u32 {
    let (words, rest) = bytes.as_chunks();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    let start = ((bytes.len() as u32) << 16).wrapping_add(u32::from_be_bytes(last));
    words.iter().fold(start, |sum, word| sum.wrapping_add(u32::from_le_bytes(*word)))
}
