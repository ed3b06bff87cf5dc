//! The canvas, the GPU behind it, and the renderer.

use std::{
    cell::Cell,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
};

use glam::Vec2;
use gloo_events::{EventListener, EventListenerOptions};
use portalspace_base::{Guid, scene::Scene};
use portalspace_game::Effect;
use portalspace_render::{
    AdaptiveQuality, Built, Flight, Gpu, Quality, QualityStep, Renderer, wgpu,
};
use wasm_bindgen::{JsCast, JsValue, prelude::wasm_bindgen};
use web_sys::HtmlCanvasElement;

use crate::{data::Data, dom};

static RENDERERS_MADE: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static CONTEXT_LOST: Cell<bool> = const { Cell::new(false) };
}

pub(crate) struct View {
    pub(crate) renderer: Renderer,
    pub(crate) gpu: Gpu,
    /// Tells this renderer's jobs from those of one whose device was lost.
    id: u32,
    canvas: HtmlCanvasElement,
    surface: wgpu::Surface<'static>,
    step: QualityStep,
    /// The option as it was last seen.
    chosen: Option<Quality>,
    /// It overrules the option until that changes.
    in_address: Option<Quality>,
    adaptive: AdaptiveQuality,
    /// When this frame began, and whether the last one showed surroundings that had loaded.
    frame_began: f64,
    was_steady: bool,
    pub(crate) benchmark: Benchmark,
    size: [u32; 2],
    lost: Arc<AtomicBool>,
    _on_context_lost: EventListener,
}

pub(crate) enum Benchmark {
    Idle,
    /// It starts from the camera of the next frame.
    Wanted,
    Flying(Box<Flight>),
    Report(String),
}

impl View {
    /// Opens the back end that `boot.js` has chosen.
    pub(crate) async fn open(chosen: Option<Quality>) -> Result<Self, String> {
        let canvas: HtmlCanvasElement = dom::canvas();
        context_restored(&canvas).await;
        let on_webgpu = canvas.get_attribute("data-graphics").as_deref() == Some("webgpu");
        let backend = if on_webgpu { wgpu::Backends::BROWSER_WEBGPU } else { wgpu::Backends::GL };
        let (surface, mut gpu) = match open_gpu(&canvas, backend).await {
            Err(cause) if on_webgpu => {
                tracing::warn!("WebGPU has failed, so the page starts again on WebGL2: {cause}");
                reload_on_webgl2().await.map_err(|_| cause)?
            }
            opened => opened?,
        };
        // WebKit gives every adapter this name, so on Linux it may be Mesa's software.
        gpu.anisotropic &= !(gpu.name == "Apple GPU"
            && dom::window().navigator().user_agent().is_ok_and(|it| it.contains("Linux")));
        if !on_webgpu {
            take_flat_values_from_first_vertex(&canvas);
        }
        let lost = Arc::new(AtomicBool::new(false));
        let flag = lost.clone();
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        // wgpu does not report the loss of a WebGL2 context.
        let flag = lost.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let on_context_lost =
            EventListener::new_with_options(&canvas, "webglcontextlost", options, move |event| {
                // This is what asks the browser to restore it.
                event.prevent_default();
                flag.store(true, Ordering::Relaxed);
                CONTEXT_LOST.set(true);
                let restored = |_: &_| CONTEXT_LOST.set(false);
                EventListener::once(&dom::canvas(), "webglcontextrestored", restored).forget();
            });
        let (in_address, adaptive) = (quality_in_address(), AdaptiveQuality::default());
        let step = fixed(in_address.or(chosen), &gpu).unwrap_or(adaptive.step());
        let renderer = Renderer::new(&gpu, [1, 1], step.quality);
        let id = RENDERERS_MADE.fetch_add(1, Ordering::Relaxed);
        Ok(Self {
            renderer,
            gpu,
            id,
            canvas,
            surface,
            step,
            chosen,
            in_address,
            adaptive,
            frame_began: 0.0,
            was_steady: false,
            benchmark: Benchmark::Idle,
            size: [0, 0],
            lost,
            _on_context_lost: on_context_lost,
        })
    }

    /// Begins a frame, at the quality that is chosen or else at one that the GPU keeps up with.
    pub(crate) fn follow(&mut self, chosen: Option<Quality>) {
        self.frame_began = dom::now();
        if std::mem::replace(&mut self.chosen, chosen) != chosen {
            self.in_address = None;
        }
        let fixed = fixed(self.in_address.or(chosen), &self.gpu);
        // A software renderer compiles quickly, and would only take longer to start.
        let is_compiling = !self.gpu.software && self.renderer.compile_ahead();
        if std::mem::take(&mut self.was_steady) && fixed.is_none() && !is_compiling {
            self.adaptive.frame(self.frame_began);
        } else {
            self.adaptive.pause();
        }
        let step = fixed.unwrap_or(self.adaptive.step());
        if std::mem::replace(&mut self.step, step).quality != step.quality {
            self.renderer.set_quality(step.quality);
        }
    }

    /// The preset in force, and the pixels drawn.
    pub(crate) fn quality(&self) -> String {
        format!("{} at {}x{}", self.step.quality, self.size[0], self.size[1])
    }

    /// In CSS pixels.
    pub(crate) fn viewport(&self) -> Vec2 {
        Vec2::new(self.canvas.client_width() as f32, self.canvas.client_height() as f32)
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    pub(crate) fn draw(&mut self, scene: &Scene) {
        let began = self.frame_began;
        if matches!(self.benchmark, Benchmark::Wanted) {
            self.benchmark = Benchmark::Flying(Flight::new(scene.camera.position, began).into());
        }
        let flown = match &self.benchmark {
            Benchmark::Flying(flight) => flight.fly(scene, began),
            _ => None,
        };
        self.present(flown.as_ref().unwrap_or(scene));
        let stats = self.renderer.stats();
        match &mut self.benchmark {
            Benchmark::Flying(flight) if flown.is_some() => {
                flight.count(began, dom::now() - began, stats)
            }
            Benchmark::Flying(flight) => {
                let legs = flight.report();
                self.benchmark = Benchmark::Report(format!(
                    "Portalspace {}, {} {}\n{}\n{}, {} objects, {} MiB GPU\n{legs}",
                    env!("CARGO_PKG_VERSION"),
                    self.gpu.backend,
                    self.gpu.name,
                    dom::window().navigator().user_agent().unwrap_or_default(),
                    self.quality(),
                    scene.objects.len(),
                    stats.gpu_bytes >> 20,
                ));
            }
            _ => self.was_steady = self.renderer.progress().is_complete(),
        }
    }

    fn present(&mut self, scene: &Scene) {
        let device_pixels =
            (self.viewport() * dom::window().device_pixel_ratio() as f32).max(Vec2::ONE);
        let size = self.step.target_size(device_pixels.round().as_uvec2().to_array());
        if std::mem::replace(&mut self.size, size) != size {
            self.canvas.set_width(size[0]);
            self.canvas.set_height(size[1]);
            self.gpu.configure(&self.surface, size);
            self.renderer.resize(size);
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame)
            | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => {
                self.renderer.draw(
                    scene,
                    &frame.texture.create_view(&wgpu::TextureViewDescriptor::default()),
                );
                self.gpu.queue.present(frame);
            }
            // Configure it afresh next frame.
            _ => self.size = [0, 0],
        }
    }

    pub(crate) fn play(&mut self, guid: Guid, effect: &Effect) {
        match effect {
            &Effect::Script { table, kind, intensity } => {
                self.renderer.play_effect(guid, table, kind, intensity)
            }
            Effect::Hook(action) => self.renderer.play_hook(guid, action),
        }
    }

    pub(crate) fn send_jobs(&mut self, data: &Data) {
        data.run(self.id, self.renderer.take_jobs());
    }

    pub(crate) fn accept(&mut self, renderer: u32, built: Built) {
        if renderer == self.id && !self.is_lost() {
            self.renderer.accept(built);
        }
    }
}

/// What to draw at if quality is not to adapt. A software renderer never has room for more than Low.
fn fixed(chosen: Option<Quality>, gpu: &Gpu) -> Option<QualityStep> {
    chosen.or(gpu.software.then_some(Quality::Low)).map(QualityStep::from)
}

async fn open_gpu(
    canvas: &HtmlCanvasElement,
    backends: wgpu::Backends,
) -> Result<(wgpu::Surface<'static>, Gpu), String> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = backends;
    // WebGL copies what it is given, so wgpu need not hold uploads until the GPU is done.
    descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
    let instance = wgpu::Instance::new(descriptor);
    let surface = instance
        .create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()))
        .map_err(|_| "the canvas has neither WebGPU nor WebGL2")?;
    let gpu = Gpu::new(&instance, Some(&surface)).await.map_err(|error| error.to_string())?;
    Ok((surface, gpu))
}

#[wasm_bindgen]
extern "C" {
    type WebGl2;
    #[wasm_bindgen(method, js_name = getExtension)]
    fn extension(this: &WebGl2, name: &str) -> Option<ProvokingVertex>;

    type ProvokingVertex;
    #[wasm_bindgen(method, js_name = provokingVertexWEBGL)]
    fn choose(this: &ProvokingVertex, convention: u32);
}

/// WebGL takes flat values from a triangle's last vertex, which Metal and Direct3D can only imitate,
/// slowly. The shaders take either, and the choice must be made again after a lost context.
fn take_flat_values_from_first_vertex(canvas: &HtmlCanvasElement) {
    const FIRST_VERTEX_CONVENTION: u32 = 0x8E4D;
    if let Ok(Some(context)) = canvas.get_context("webgl2")
        && let Some(choice) = context.unchecked_ref::<WebGl2>().extension("WEBGL_provoking_vertex")
    {
        choice.choose(FIRST_VERTEX_CONVENTION);
    }
}

/// Loads the page afresh, since a canvas that has had WebGPU cannot have WebGL2, and this build may
/// lack it. This returns only if the browser refuses.
async fn reload_on_webgl2<T>() -> Result<T, JsValue> {
    let location = dom::window().location();
    let query = location.search()?;
    let joint = if query.is_empty() { '?' } else { '&' };
    location.replace(&format!("{query}{joint}graphics=webgl2"))?;
    std::future::pending().await
}

/// A canvas keeps its WebGL2 context for life, so after a loss there is nothing for it but to wait.
async fn context_restored(canvas: &HtmlCanvasElement) {
    if CONTEXT_LOST.get() {
        let restored = js_sys::Promise::new(&mut |resolve, _| {
            EventListener::once(canvas, "webglcontextrestored", move |_| {
                _ = resolve.call0(&JsValue::NULL)
            })
            .forget();
        });
        let _ = wasm_bindgen_futures::JsFuture::from(restored).await;
    }
}

/// From `?quality=low`, `medium` or `high`.
fn quality_in_address() -> Option<Quality> {
    let query = dom::window().location().search().ok()?;
    let named = query.split(['?', '&']).find_map(|pair| pair.strip_prefix("quality="))?;
    named.parse().inspect_err(|error| tracing::warn!("{error}")).ok()
}
