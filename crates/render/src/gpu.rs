//! Opens a graphics device the same way on every back end.

use wgpu::{Backend, TextureFormat};

use crate::paint::STORAGE_BUFFERS;

/// A device with WebGL2's limits, and storage buffers where it can have them.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The format to draw to. It is never sRGB: the game's colours are blended as they are stored.
    pub format: TextureFormat,
    /// `"webgpu"`, `"webgl2"` or `"native"`.
    pub backend: &'static str,
    /// Whether the processor does the drawing.
    pub software: bool,
    /// Whether textures may be filtered anisotropically. Mesa's software filter reads every texel
    /// under a pixel, so a frame that shows the horizon takes minutes.
    pub anisotropic: bool,
    pub name: String,
}

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no graphics adapter: {0}")]
    NoAdapter(#[from] wgpu::RequestAdapterError),
    #[error("the graphics adapter gave no device: {0}")]
    NoDevice(#[from] wgpu::RequestDeviceError),
    #[error("the display offers no plain 8-bit colour format, only {0:?}")]
    NoFormat(Vec<TextureFormat>),
}

impl Gpu {
    /// Opens the best adapter that can draw to `surface`, or with none, to textures.
    pub async fn new(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await?;
        let offered = surface.map_or(vec![TextureFormat::Rgba8Unorm], |surface| {
            surface.get_capabilities(&adapter).formats
        });
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let Some(&format) = offered.iter().find(|format| plain.contains(format)) else {
            return Err(GpuError::NoFormat(offered));
        };
        let mut limits = wgpu::Limits::downlevel_webgl2_defaults();
        if adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE)
        {
            limits.max_storage_buffers_per_shader_stage = STORAGE_BUFFERS;
            limits.max_storage_buffer_binding_size =
                adapter.limits().max_storage_buffer_binding_size;
        }
        let limits =
            limits.using_resolution(adapter.limits()).or_worse_values_from(&adapter.limits());
        let wanted = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let (device, queue) = adapter.request_device(&wanted).await?;
        let info = adapter.get_info();
        let backend = match info.backend {
            Backend::BrowserWebGpu => "webgpu",
            Backend::Gl => "webgl2",
            _ => "native",
        };
        let name = info.name.to_lowercase();
        let software = info.device_type == wgpu::DeviceType::Cpu
            || ["swiftshader", "basic render driver"].iter().any(|known| name.contains(known));
        let anisotropic = !name.contains("llvmpipe");
        Ok(Self { device, queue, format, backend, software, anisotropic, name: info.name })
    }

    /// Sets `surface` up for frames of `size` pixels.
    pub fn configure(&self, surface: &wgpu::Surface<'_>, size: [u32; 2]) {
        let [width, height] = drawable(&self.device, size);
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.format,
            color_space: Default::default(),
            width,
            height,
            present_mode: wgpu::PresentMode::Fifo,
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        };
        surface.configure(&self.device, &configuration);
    }
}

/// The nearest size that the device can draw to.
pub(crate) fn drawable(device: &wgpu::Device, size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d))
}
