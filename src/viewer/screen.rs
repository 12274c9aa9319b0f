//! The window, and one frame on it.

use std::{mem, sync::Arc, time::Duration};

use anyhow::Context;
use glam::{UVec2, Vec2};
use wgpu::TextureFormat;
use winit::{
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::{Window, WindowAttributes},
};

use super::{
    Options, controls,
    inspector::{Inspector, new_context},
    painter::PanelPainter,
    swapchain::{Swapchain, WindowSurface},
};
use crate::{Compile, Gpu, Offscreen, Player, Renderer, Target, control::Session, world::Bounds};

/// In logical pixels, of a window as it opens.
const LARGEST_SIDE: u32 = 8192;
const ROOM_FOR_PANELS: UVec2 = UVec2::new(1280, 720);
/// A smaller window grows when the inspector is opened.
const CRAMPED: UVec2 = UVec2::new(1000, 600);

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    pub renderer: Renderer,
    /// The least time between frames; a display that does not pace them would otherwise be flooded.
    pub frame_interval: Duration,
    /// In the last frame, once `ctl controls` has asked for them.
    pub controls: serde_json::Value,
    surface: WindowSurface,
    input: egui_winit::State,
    painter: PanelPainter,
}

impl Screen {
    pub fn open(
        events: &ActiveEventLoop,
        session: &mut Session,
        options: &Options,
    ) -> anyhow::Result<Self> {
        let window = Arc::new(events.create_window(window_attributes(&session.player, options))?);
        let is_synced = session.player.config().window.vsync != Some(false);
        let surface = open_surface(events, &window, is_synced)?;
        let gpu = surface.gpu.clone();

        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        renderer.may_submit = true;
        renderer.compile = Compile::NeededFirst;
        session.rendering.apply_to(&mut renderer);
        session.offscreen = Some(Offscreen::second(gpu.clone()));
        let input = egui_winit::State::new(
            new_context(),
            egui::ViewportId::ROOT,
            &*window,
            Some(window.scale_factor() as f32),
            None,
            None,
        );
        Ok(Self {
            frame_interval: if is_synced {
                shortest_frame(&window)
            } else {
                Duration::ZERO
            },
            painter: PanelPainter::new(&gpu, surface.config.format),
            controls: serde_json::json!([]),
            window,
            gpu,
            renderer,
            surface,
            input,
        })
    }

    pub fn context(&self) -> &egui::Context {
        self.input.egui_ctx()
    }

    pub fn make_room_for_panels(&self) {
        let size: LogicalSize<u32> = self
            .window
            .inner_size()
            .to_logical(self.window.scale_factor());
        let size = UVec2::new(size.width, size.height);
        if size.cmplt(CRAMPED).any() {
            let wanted = size.max(ROOM_FOR_PANELS);
            // A `Resized` event follows, if the system agrees.
            let _ = self
                .window
                .request_inner_size(LogicalSize::new(wanted.x, wanted.y));
        }
    }

    fn use_clipboard(&mut self, session: &mut Session, inspector: &mut Inspector) {
        if let Some(ron) = inspector.copied.take() {
            self.input.set_clipboard_text(ron);
        }
        if mem::take(&mut inspector.wants_to_paste) {
            inspector.paste(session, self.input.clipboard_text().unwrap_or_default());
        }
    }

    /// Returns whether the inspector took the event for itself, and whether it wants to be redrawn.
    pub fn offer_to_inspector(
        &mut self,
        event: &WindowEvent,
        inspector: &Inspector,
    ) -> (bool, bool) {
        let is_typing = self.input.egui_ctx().text_edit_focused();
        let is_key = matches!(event, WindowEvent::KeyboardInput { .. });
        if is_key && !is_typing {
            return (false, false);
        }
        let wants_repaint = self.input.on_window_event(&self.window, event).repaint;
        if !inspector.is_visible() {
            self.input.egui_input_mut().events.clear();
        }
        (
            inspector.is_visible() && (is_key || inspector.has_pointer),
            inspector.is_visible() && wants_repaint,
        )
    }

    /// The pixels that show the scene.
    pub fn picture(&self, inspector: &Inspector) -> Bounds {
        let scale = self.input.egui_ctx().pixels_per_point();
        match inspector.viewport.picture.filter(|_| inspector.is_open) {
            Some(rect) => Bounds {
                min: (Vec2::new(rect.min.x, rect.min.y) * scale).round(),
                max: (Vec2::new(rect.max.x, rect.max.y) * scale).round(),
            },
            None => Bounds {
                min: Vec2::ZERO,
                max: Vec2::new(
                    self.surface.config.width as f32,
                    self.surface.config.height as f32,
                ),
            },
        }
    }

    /// Returns how soon the inspector wants another frame.
    pub fn draw(
        &mut self,
        session: &mut Session,
        inspector: &mut Inspector,
    ) -> anyhow::Result<Option<Duration>> {
        let largest = UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d);
        let window_size = UVec2::from_array(self.window.inner_size().into());
        let Some(texture) = self.surface.next_texture(window_size.min(largest))? else {
            return Ok(None);
        };
        let surface_view = texture.texture.create_view(&Default::default());
        self.use_clipboard(session, inspector);
        inspector.prepare(session);
        let context = self.input.egui_ctx().clone();
        let panels = inspector.is_visible().then(|| {
            let input = self.input.take_egui_input(&self.window);
            context.run_ui(input, |ui| {
                inspector.show(ui, session, self.painter.inset_id)
            })
        });

        let is_inset = inspector.is_open && panels.is_some();
        let (scene_view, behind_panels) = if is_inset {
            let size = self.picture(inspector).size().max(Vec2::ONE).as_uvec2();
            (
                self.painter.inset_of_size(size),
                wgpu::LoadOp::Clear(wgpu::Color::BLACK),
            )
        } else {
            (&surface_view, wgpu::LoadOp::Load)
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let has_news = inspector.draw_scene(session, &mut self.renderer, |session, renderer| {
            let target = Target::new(scene_view);
            session.player.draw(renderer, &mut encoder, &target)
        });
        let mut again = has_news.then_some(Duration::ZERO);

        if let Some(mut panels) = panels {
            again = again.or(repaint_delay(&panels));
            let mut for_platform = mem::take(&mut panels.platform_output);
            if let Some(tree) = for_platform.accesskit_update.take() {
                self.controls = controls::list(&tree, panels.pixels_per_point);
            }
            self.input
                .handle_platform_output(&self.window, for_platform);
            self.painter
                .submit(encoder, &context, panels, &surface_view, behind_panels);
        } else {
            self.controls = serde_json::json!([]);
            self.gpu.queue.submit([encoder.finish()]);
        }
        self.window.pre_present_notify();
        self.gpu.queue.present(texture);
        self.gpu.check()?;
        Ok(again)
    }
}

fn window_attributes(player: &Player, options: &Options) -> WindowAttributes {
    let settings = &player.config().window;
    let asked = options.size.or(settings.size.map(UVec2::from));
    let has_panels = options.shows_inspector || options.is_new;
    let least = if has_panels {
        ROOM_FOR_PANELS
    } else {
        UVec2::ONE
    };
    let size = asked.unwrap_or(player.scene.size().as_uvec2().max(least));
    let size = size.clamp(UVec2::ONE, UVec2::splat(LARGEST_SIDE));
    let title = settings.title.clone().unwrap_or_else(|| {
        let name = player.document.loader.path.file_name().unwrap_or_default();
        format!("{} – fxrun", name.display())
    });
    Window::default_attributes()
        .with_title(title)
        .with_inner_size(LogicalSize::new(size.x, size.y))
}

fn open_surface(
    events: &ActiveEventLoop,
    window: &Arc<Window>,
    is_synced: bool,
) -> anyhow::Result<WindowSurface> {
    let display = Box::new(events.owned_display_handle());
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
        display,
    ));
    // Where there is no adapter, that is the better error.
    let surface = instance.create_surface(window.clone());
    let (gpu, adapter) = Gpu::open(&instance, surface.as_ref().ok())?;
    let surface = surface?;
    let mut config = surface
        .get_default_config(&adapter, 1, 1)
        .with_context(|| format!("{} cannot draw to this window", adapter.get_info().name))?;

    // The shader encodes and dithers, so a surface that does neither is best.
    let offered = surface.get_capabilities(&adapter).formats;
    let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
    if let Some(format) = plain.into_iter().find(|format| offered.contains(format)) {
        config.format = format;
    }
    config.present_mode = if is_synced {
        wgpu::PresentMode::AutoVsync
    } else {
        wgpu::PresentMode::AutoNoVsync
    };
    Ok(WindowSurface {
        window: window.clone(),
        gpu,
        instance,
        surface,
        config,
        size: None,
    })
}

/// A little less than the monitor's own interval, so that it never holds a paced frame back.
fn shortest_frame(window: &Window) -> Duration {
    let monitor = window.current_monitor();
    let millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz());
    let hertz = millihertz
        .filter(|&rate| rate > 0)
        .map_or(60.0, |rate| f64::from(rate) / 1000.0);
    Duration::from_secs_f64(0.9 / hertz)
}

/// `None` if egui waits for input, which it says with a very long delay.
fn repaint_delay(output: &egui::FullOutput) -> Option<Duration> {
    let delay = output
        .viewport_output
        .get(&egui::ViewportId::ROOT)?
        .repaint_delay;
    (delay < Duration::from_secs(60)).then_some(delay)
}
