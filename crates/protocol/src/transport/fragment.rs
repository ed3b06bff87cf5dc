//! Messages cut into fragments, packed into packets, and put together again.
//!
//! ```text
//! u32 message number, id;  u16 count, size with this head, index, queue;  up to 448 bytes
//! ```

use std::{collections::BTreeMap, ops::Range};

use portalspace_base::codec::{Codec, Reader, Result, Writer};

use super::hash32;

const HEAD_SIZE: usize = 16;
const MAX_DATA: usize = 448;
/// The room for fragments in one packet, in bytes.
const PACKET_ROOM: usize = HEAD_SIZE + MAX_DATA;
/// The id that ACE gives every fragment. It reads none.
const FRAGMENT_ID: u32 = 0x8000_0000;
/// The queue of events and properties, whose messages ACE never lets overtake each other.
const ORDERED_QUEUE: u16 = 9;
/// The most fragments held for messages that are incomplete or early: about 15 MB.
const MAX_HELD: usize = 1 << 15;

/// A message's bytes, from its opcode on, and the queue that it travels in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub queue: u16,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fragment {
    /// The number of the message that this is part of.
    pub sequence: u32,
    pub id: u32,
    pub count: u16,
    pub index: u16,
    pub queue: u16,
    pub data: Vec<u8>,
}

impl Fragment {
    pub(super) fn hash(&self) -> u32 {
        let mut head = Writer::default();
        self.write_head(&mut head);
        hash32(&head.into_bytes()).wrapping_add(hash32(&self.data))
    }

    fn write_head(&self, w: &mut Writer) {
        w.put(&[self.sequence, self.id]);
        w.put(&[self.count, (HEAD_SIZE + self.data.len()) as u16, self.index, self.queue]);
    }
}

impl Codec for Fragment {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let [sequence, id]: [u32; 2] = r.get()?;
        let [count, size, index, queue]: [u16; 4] = r.get()?;
        if !(HEAD_SIZE..=PACKET_ROOM).contains(&size.into()) {
            return Err(r.invalid("fragment size", size));
        }
        let data = r.take(usize::from(size) - HEAD_SIZE)?.to_vec();
        Ok(Self { sequence, id, count, index, queue, data })
    }

    fn write(&self, w: &mut Writer) {
        self.write_head(w);
        w.bytes(&self.data);
    }
}

/// Numbers `messages` from `*sequence` on and shares them out among packets as ACE does: gaps are
/// filled with whatever fits, so a short last fragment often leaves before the rest of its message.
pub(super) fn pack(messages: Vec<Message>, sequence: &mut u32) -> Vec<Vec<Fragment>> {
    let mut waiting = Vec::new();
    for message in messages {
        let count = message.bytes.len().div_ceil(MAX_DATA).max(1);
        waiting.push(Unsent { message, sequence: *sequence, count, left: 0..count });
        *sequence = sequence.wrapping_add(1);
    }
    let mut packets = Vec::new();
    while let Some(first) = waiting.first_mut() {
        let whole_packet = first.bytes_left() >= PACKET_ROOM;
        packets.push(if whole_packet { vec![first.take_front()] } else { fill(&mut waiting) });
        waiting.retain(|unsent| !unsent.left.is_empty());
    }
    packets
}

/// One packet's worth of fragments, at most one of each message.
fn fill(waiting: &mut [Unsent]) -> Vec<Fragment> {
    let (mut fragments, mut used) = (Vec::new(), 0);
    for unsent in waiting {
        let fits = |data| used + HEAD_SIZE + data <= PACKET_ROOM;
        let has_tail = unsent.count > 1 && unsent.left.end == unsent.count;
        // A full last fragment is taken for an empty one, which is why ACE's packets can overflow.
        let fragment = if has_tail && fits(unsent.message.bytes.len() % MAX_DATA) {
            unsent.take_back()
        } else if fits(unsent.bytes_left().min(MAX_DATA)) {
            unsent.take_front()
        } else if unsent.message.queue == ORDERED_QUEUE {
            break;
        } else {
            continue;
        };
        used += HEAD_SIZE + fragment.data.len();
        fragments.push(fragment);
    }
    fragments
}

/// A message, and the indices of its fragments that have yet to be packed.
struct Unsent {
    message: Message,
    sequence: u32,
    count: usize,
    left: Range<usize>,
}

impl Unsent {
    fn bytes_left(&self) -> usize {
        self.span(self.left.clone()).len()
    }

    fn span(&self, indices: Range<usize>) -> &[u8] {
        let bytes = &self.message.bytes;
        &bytes[indices.start * MAX_DATA..bytes.len().min(indices.end * MAX_DATA)]
    }

    fn take_front(&mut self) -> Fragment {
        self.left.start += 1;
        self.fragment(self.left.start - 1)
    }

    fn take_back(&mut self) -> Fragment {
        self.left.end -= 1;
        self.fragment(self.left.end)
    }

    fn fragment(&self, index: usize) -> Fragment {
        Fragment {
            sequence: self.sequence,
            id: FRAGMENT_ID,
            count: self.count as u16,
            index: index as u16,
            queue: self.message.queue,
            data: self.span(index..index + 1).to_vec(),
        }
    }
}

/// Gives messages back whole and in the order of their numbers, which is the order that they
/// were sent in even where a later one is complete first.
#[derive(Debug)]
pub(super) struct Assembler {
    next: u32,
    /// By message number, then index.
    held: BTreeMap<(u32, u16), Fragment>,
}

impl Assembler {
    pub(super) fn starting_at(next: u32) -> Self {
        Self { next, held: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, fragment: Fragment) {
        if fragment.sequence >= self.next && fragment.index < fragment.count {
            self.held.insert((fragment.sequence, fragment.index), fragment);
        }
    }

    pub(super) fn held(&self) -> usize {
        self.held.len()
    }

    pub(super) fn is_overrun(&self) -> bool {
        self.held() > MAX_HELD
    }

    pub(super) fn pop(&mut self) -> Option<Message> {
        let &Fragment { count, queue, .. } = self.held.get(&(self.next, 0))?;
        // From the back, since what is missing from a long message is nearly always near its end.
        if !(0..count).rev().all(|index| self.held.contains_key(&(self.next, index))) {
            return None;
        }
        let mut bytes = Vec::new();
        while let Some(part) = self.held.first_entry().filter(|part| part.key().0 == self.next) {
            bytes.append(&mut part.remove().data);
        }
        self.next = self.next.wrapping_add(1);
        Some(Message { queue, bytes })
    }
}
