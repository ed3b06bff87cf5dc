//! Seeded damage to sound files: nothing may panic, hang or ask for outsized memory.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    any::Any,
    cell::Cell,
    collections::BTreeMap,
};

use fastrand::Rng;
use portalspace_base::{Landblock, RecordId};
use portalspace_dat::*;

use crate::{bundled, pack};

thread_local! {
    static LARGEST_ALLOCATION: Cell<usize> = const { Cell::new(0) };
}

#[global_allocator]
static ALLOCATOR: Watched = Watched;

struct Watched;

// SAFETY: every call goes to the system's allocator unchanged.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST_ALLOCATION.set(LARGEST_ALLOCATION.get().max(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn within_memory<T>(limit: usize, work: impl FnOnce() -> T) -> T {
    LARGEST_ALLOCATION.set(0);
    let result = work();
    let largest = LARGEST_ALLOCATION.get();
    assert!(largest <= limit, "{largest} bytes were allocated at once");
    result
}

fn mutate(sound: &[u8], changes: usize, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..changes {
        // Counts and flags gather at the start.
        let reach = if rng.bool() { bytes.len() } else { bytes.len().min(48) };
        let at = rng.usize(..reach);
        let words = [0, u32::MAX, 0x7FFF_FFFF, 0x7FC0_0000, rng.u32(..300), rng.u32(..)];
        let word = rng.choice(words).unwrap().to_le_bytes();
        bytes[at..].iter_mut().zip(word).take(rng.usize(1..=4)).for_each(|(old, new)| *old = new);
    }
    if rng.u8(..10) == 0 {
        bytes.truncate(rng.usize(..bytes.len()));
    }
    bytes
}

/// Decodes a record and puts it to use.
struct Use<'a>(RecordId, &'a [u8]);

impl Visitor for Use<'_> {
    type Output = bool;

    fn visit<T: Record>(self) -> bool {
        let Ok(record) = T::decode(self.0, self.1) else { return false };
        let any: &dyn Any = &record;
        if let Some(texture) = any.downcast_ref::<Texture>() {
            return texture.to_rgba(Some(&Palette::default()), true).is_ok();
        }
        let mut spells =
            any.downcast_ref::<SpellTable>().into_iter().flat_map(|t| t.spells.values());
        assert!(spells.all(|spell| spell.formula("tester").len() <= 8));
        T::decode(self.0, &record.encode(self.0)).is_ok()
    }
}

#[test]
fn damaged_records_are_refused_or_usable() {
    let (files, mut rng) = (pack(), Rng::with_seed(1));
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for container in FileKind::ALL.map(|kind| files.get(kind).unwrap()) {
        for entry in container.entries().map(Result::unwrap).filter(|e| e.id != Iterations::ID) {
            let kind = match (container.kind(), entry.id.type_byte()) {
                (FileKind::Cell, _) => (entry.id.0 & 0xFFFF).max(0xFFFD),
                (_, 0x0E) => entry.id.0,
                (_, byte) => byte.into(),
            };
            by_type.entry(kind).or_default().push((container, entry));
        }
    }
    let mut outcomes = [0; 2];
    for records in by_type.values() {
        for _ in 0..150 {
            let (container, entry) = rng.choice(records).unwrap();
            let bytes = mutate(&container.read_entry(entry).unwrap(), rng.usize(1..4), &mut rng);
            let key = Key { file: container.kind(), id: entry.id };
            // A JPEG alone can rightly be far larger than its record.
            let is_jpeg = bytes.get(16..20) == Some(&PixelFormat::JPEG.0.to_le_bytes());
            let limit = if is_jpeg { 64 << 20 } else { 4096 + 64 * bytes.len() };
            let usable = within_memory(limit, || visit(key, Use(key.id, &bytes)).unwrap());
            outcomes[usize::from(usable)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "refused and usable: {outcomes:?}");
}

#[test]
fn damaged_containers_are_refused_or_read_in_part() {
    let mut rng = Rng::with_seed(2);
    let mut errors = 0;
    for sound in
        [portalspace_fixtures::bundled("dat/extra/tool_written.dat"), bundled(FileKind::Language)]
    {
        let root = Container::open(sound.clone()).unwrap().header().root as usize;
        for _ in 0..100 {
            let mut bytes = mutate(&sound, 50, &mut rng);
            let start = rng.choice([0x140, root, root + 0xFC]).unwrap();
            let patch = mutate(&sound[start..start + 256], 2, &mut rng);
            bytes.iter_mut().skip(start).zip(patch).for_each(|(old, new)| *old = new);
            errors += within_memory(4 * sound.len(), || {
                let Ok(container) = Container::open(bytes) else { return 1 };
                let reads = container.entries().map(|entry| container.read(entry?.id));
                reads.filter(Result::is_err).count()
            });
        }
    }
    assert!(errors > 100, "{errors}");
}

#[test]
fn damaged_land_still_gives_ground_and_scenery() {
    let (files, mut rng, block) = (pack(), Rng::with_seed(3), Landblock(0xA8B3));
    let mut finished = 0;
    for _ in 0..200 {
        let library = Library::fed();
        while land::scenery(&library, block) == Err(Missing::Pending) {
            for key in library.take_wanted() {
                let answer = match files.answer(key) {
                    Answer::Bytes(bytes) => Answer::Bytes(mutate(&bytes, 1, &mut rng)),
                    other => other,
                };
                library.supply(key, answer);
            }
        }
        if let (Ok(terrain), Ok(region)) =
            (library.get::<Terrain>(block), library.get::<Region>(()))
        {
            let ground = land::Ground::new(block, &terrain, &region);
            assert!(
                (0..64).all(|i| ground.blend(i / 8, i % 8, &region.ground).overlays.len() <= 3)
            );
            finished += 1;
        }
    }
    assert!(finished > 50, "{finished}");
}
