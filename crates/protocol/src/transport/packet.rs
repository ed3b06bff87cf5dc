//! One datagram.
//!
//! ```text
//! u32 sequence, flags, checksum;  u16 id, time, size of the rest, iteration
//! one section for each flag that has one, lowest flag first
//! fragments, to the end
//!
//! checksum = hash(header) + ((hash(sections) + hash of each fragment's head and data) ^ key)
//! ```

use portalspace_base::{
    codec::{self, Boxed, Format, List, Reader, Trailing, Writer},
    layout,
};

use super::{Fragment, LoginRequest, hash32};

const RETRANSMISSION: u32 = 0x1;
const KEYED: u32 = 0x2;
const FRAGMENTS: u32 = 0x4;
/// Stands in the checksum's place while the header is hashed.
const CHECKSUM_PLACEHOLDER: u32 = 0xBADD_70DD;
/// The most sequence numbers that one request may list, so that it fits an ordinary packet.
pub(super) const MAX_REQUESTED: usize = 115;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packet {
    pub sequence: u32,
    pub retransmission: bool,
    /// The key that masks the checksum; `None` in a cleartext packet. In a decoded packet this is
    /// the key that the checksum implies, and the packet is sound only if that key is due.
    pub key: Option<u32>,
    /// The sender's id: for a client, the one that it was offered.
    pub id: u16,
    /// The low bits of the sender's clock.
    pub time: u16,
    pub iteration: u16,
    /// In the order of [`Section`]'s variants.
    pub sections: Vec<Section>,
    pub fragments: Vec<Fragment>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PacketError {
    #[error("malformed packet: {0}")]
    Malformed(#[from] codec::Error),
    #[error("the packet's checksum is wrong")]
    Checksum,
}

layout! {
    /// What a server answers a login request with.
    #[derive(Copy)]
    pub struct Offer {
        pub server_time: f64,
        /// To be sent back to the second port.
        pub cookie: u64,
        pub client_id: u32,
        pub server_seed: u32,
        pub client_seed: u32,
        pub padding: u32,
    }
}

macro_rules! sections {
    ($($(#[$doc:meta])* $flag:literal $name:ident $(($value:ident: $type:ty as $format:ty))?,)*) => {
        /// A part of a packet that the transport itself reads, announced by a header flag.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Section {
            $($(#[$doc])* $name $(($type))?,)*
        }

        impl Section {
            const ALL_FLAGS: u32 = $($flag)|*;

            fn flag(&self) -> u32 {
                match self {
                    $(Self::$name { .. } => $flag,)*
                }
            }

            fn read_all(flags: u32, r: &mut Reader<'_>) -> codec::Result<Vec<Self>> {
                let mut sections = Vec::new();
                $(if flags & $flag != 0 {
                    sections.push(Self::$name $((<$format as Format<$type>>::read(r)?))?);
                })*
                Ok(sections)
            }

            fn write(&self, w: &mut Writer) {
                match self {
                    $(Self::$name $(($value))? => { $(<$format>::write($value, w))? })*
                }
            }
        }
    };
}

sections! {
    0x100 ServerSwitch(bytes: [u8; 8] as codec::Plain),
    0x800 Referral(bytes: [u8; 32] as codec::Plain),
    /// Asks for these packets again. ACE obeys only a cleartext one.
    0x1000 RequestRetransmit(sequences: Vec<u32> as List<u32>),
    /// These packets are no longer kept.
    0x2000 RejectRetransmit(sequences: Vec<u32> as List<u32>),
    /// Every packet up to this one has arrived.
    0x4000 Ack(sequence: u32 as codec::Plain),
    0x8000 Disconnect,
    0x1_0000 LoginRequest(request: Box<LoginRequest> as Boxed),
    0x2_0000 WorldLoginRequest(key: u64 as codec::Plain),
    0x4_0000 ConnectRequest(offer: Offer as codec::Plain),
    /// The offer's cookie.
    0x8_0000 ConnectResponse(cookie: u64 as codec::Plain),
    0x10_0000 NetError(code: Option<[u8; 8]> as Trailing),
    0x20_0000 NetErrorDisconnect(code: Option<[u8; 8]> as Trailing),
    0x40_0000 Command(bytes: [u8; 8] as codec::Plain),
    /// The server's clock, in seconds.
    0x100_0000 TimeSync(time: f64 as codec::Plain),
    /// The client's clock, in seconds.
    0x200_0000 EchoRequest(time: f32 as codec::Plain),
    /// The time in the request, then the server's clock less that time.
    0x400_0000 EchoResponse(times: [f32; 2] as codec::Plain),
    /// Bytes received, and the header time that they came under.
    0x800_0000 Flow(report: (u32, u16) as codec::Plain),
}

impl Packet {
    /// A cleartext packet with one section and sequence number 0.
    pub fn with(section: Section) -> Self {
        Self { sections: vec![section], ..Self::default() }
    }

    pub fn decode(datagram: &[u8]) -> Result<Self, PacketError> {
        let mut r = Reader::new(datagram);
        let [sequence, flags, checksum]: [u32; 3] = r.get()?;
        let [id, time, size, iteration]: [u16; 4] = r.get()?;
        if flags & !(Section::ALL_FLAGS | RETRANSMISSION | KEYED | FRAGMENTS) != 0 {
            return Err(r.invalid("set of packet flags", flags).into());
        }
        let body = r.take(size.into())?;
        let mut r = Reader::new(body);
        let sections = Section::read_all(flags, &mut r)?;
        let sections_hash = hash32(&body[..r.offset()]);
        let mut fragments = Vec::new();
        while flags & FRAGMENTS != 0 && !r.rest().is_empty() {
            fragments.push(r.get()?);
        }
        r.finish()?;

        let retransmission = flags & RETRANSMISSION != 0;
        let mut packet =
            Self { sequence, retransmission, key: None, id, time, iteration, sections, fragments };
        let header_hash = hash32(&packet.header(flags, CHECKSUM_PLACEHOLDER, size));
        let key = checksum.wrapping_sub(header_hash) ^ packet.body_hash(sections_hash);
        packet.key = (flags & KEYED != 0).then_some(key);
        if key == packet.key.unwrap_or(0) { Ok(packet) } else { Err(PacketError::Checksum) }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut w = Writer::default();
        self.sections.iter().for_each(|section| section.write(&mut w));
        let sections_size = w.offset();
        self.fragments.iter().for_each(|fragment| w.put(fragment));
        let body = w.into_bytes();

        let (flags, size) = (self.flags(), body.len() as u16);
        let masked = self.body_hash(hash32(&body[..sections_size])) ^ self.key.unwrap_or(0);
        let checksum = hash32(&self.header(flags, CHECKSUM_PLACEHOLDER, size)).wrapping_add(masked);
        [self.header(flags, checksum, size), body].concat()
    }

    /// The header's flag word.
    pub fn flags(&self) -> u32 {
        let flag = |present, flag| if present { flag } else { 0 };
        self.sections.iter().fold(0, |flags, section| flags | section.flag())
            | flag(self.retransmission, RETRANSMISSION)
            | flag(self.key.is_some(), KEYED)
            | flag(!self.fragments.is_empty(), FRAGMENTS)
    }

    /// False for a cleartext ack or request, which only repeats the number of the packet before.
    pub(super) fn has_own_number(&self) -> bool {
        self.key.is_some()
            || !self.fragments.is_empty()
            || !matches!(self.sections[..], [Section::Ack(_) | Section::RequestRetransmit(_)])
    }

    fn header(&self, flags: u32, checksum: u32, size: u16) -> Vec<u8> {
        let mut w = Writer::default();
        w.put(&[self.sequence, flags, checksum]);
        w.put(&[self.id, self.time, size, self.iteration]);
        w.into_bytes()
    }

    fn body_hash(&self, sections_hash: u32) -> u32 {
        self.fragments.iter().fold(sections_hash, |sum, fragment| sum.wrapping_add(fragment.hash()))
    }
}
