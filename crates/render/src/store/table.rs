//! Textures used as flat arrays, because WebGL2 has no storage buffers.

use std::ops::Range;

/// Texels in a row. The shaders' `slot` function agrees.
pub(super) const WIDTH: u32 = 2048;

pub(crate) struct Table {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Table {
    pub(crate) fn new(device: &wgpu::Device, format: wgpu::TextureFormat, texels: u32) -> Self {
        let height = texels.div_ceil(WIDTH).max(1);
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("table"),
            size: wgpu::Extent3d { width: WIDTH, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Self { view: texture.create_view(&Default::default()), texture }
    }

    fn capacity(&self) -> u32 {
        self.texture.height() * WIDTH
    }

    /// Says whether it had to be replaced by a larger, empty one to hold `bytes`.
    pub(crate) fn grow(&mut self, device: &wgpu::Device, bytes: usize) -> bool {
        let texels = bytes as u32 / texel_bytes(&self.texture);
        let too_small = texels > self.capacity();
        if too_small {
            *self = Self::new(device, self.texture.format(), texels + texels / 2);
        }
        too_small
    }

    /// Writes texels from number `at` on: the rest of that row, whole rows, then what is left.
    pub(crate) fn write(&self, queue: &wgpu::Queue, mut at: u32, mut bytes: &[u8]) {
        let texel = texel_bytes(&self.texture);
        while bytes.len() >= texel as usize {
            let (x, left) = (at % WIDTH, bytes.len() as u32 / texel);
            let width = left.min(WIDTH - x);
            let height = if width == WIDTH { left / WIDTH } else { 1 };
            let (now, later) = bytes.split_at((width * height * texel) as usize);
            let origin = wgpu::Origin3d { x, y: at / WIDTH, z: 0 };
            write_rectangle(queue, &self.texture, 0, origin, [width, height], now);
            (at, bytes) = (at + width * height, later);
        }
    }
}

pub(super) fn texel_bytes(texture: &wgpu::Texture) -> u32 {
    texture.format().block_copy_size(None).unwrap_or(1)
}

pub(super) fn write_rectangle(
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    mip_level: u32,
    origin: wgpu::Origin3d,
    [width, height]: [u32; 2],
    bytes: &[u8],
) {
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
        bytes,
        wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(width * texel_bytes(texture)),
            ..Default::default()
        },
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
    );
}

/// The free parts of something numbered, in order. The first that fits is used.
pub(super) struct FreeList(Vec<Range<u32>>);

impl FreeList {
    pub(super) fn new(all: Range<u32>) -> Self {
        Self(vec![all])
    }

    pub(super) fn take(&mut self, count: u32) -> Option<Range<u32>> {
        let index = self.0.iter().position(|free| free.len() as u32 >= count)?;
        let start = self.0[index].start;
        self.0[index].start += count;
        if self.0[index].is_empty() {
            self.0.remove(index);
        }
        Some(start..start + count)
    }

    pub(super) fn give_back(&mut self, range: Range<u32>) {
        if range.is_empty() {
            return;
        }
        self.0.insert(self.0.partition_point(|free| free.start < range.start), range);
        self.0.dedup_by(|next, previous| {
            let touches = previous.end == next.start;
            if touches {
                previous.end = next.end;
            }
            touches
        });
    }

    pub(super) fn free(&self) -> u32 {
        self.0.iter().map(|free| free.len() as u32).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_neighbours_join_up() {
        let mut list = FreeList::new(0..9);
        let [a, b, c] = [3, 3, 3].map(|count| list.take(count).unwrap());
        assert_eq!(list.take(1), None);
        list.give_back(c);
        list.give_back(a);
        assert_eq!(list.take(4), None);
        list.give_back(b);
        assert_eq!(list.take(9), Some(0..9));
    }
}
