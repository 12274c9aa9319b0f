//! Paints the inspector's panels on the window.

use egui::{Context, FullOutput, TextureId};
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use crate::{Gpu, graph::TextureDesc};

pub struct PanelPainter {
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
    format: TextureFormat,
    /// What the scene is drawn into while the panels take part of the window.
    inset: wgpu::TextureView,
    pub inset_id: TextureId,
}

impl PanelPainter {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions {
            dithering: false,
            ..Default::default()
        };
        let mut renderer = egui_wgpu::Renderer::new(&gpu.device, format, options);
        let inset = inset_view(gpu, UVec2::ONE, format);
        let inset_id =
            renderer.register_native_texture(&gpu.device, &inset, wgpu::FilterMode::Nearest);
        Self {
            gpu: gpu.clone(),
            renderer,
            format,
            inset,
            inset_id,
        }
    }

    pub fn inset_of_size(&mut self, size: UVec2) -> &wgpu::TextureView {
        if size_of(&self.inset) != size {
            self.inset = inset_view(&self.gpu, size, self.format);
            self.renderer.update_egui_texture_from_wgpu_texture(
                &self.gpu.device,
                &self.inset,
                wgpu::FilterMode::Nearest,
                self.inset_id,
            );
        }
        &self.inset
    }

    /// Adds the panels to a frame, and submits it. `load` says what is behind them.
    pub fn submit(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        context: &Context,
        mut output: FullOutput,
        target: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.renderer.update_texture(device, queue, id, delta);
            }
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size_of(target).into(),
            pixels_per_point: output.pixels_per_point,
        };
        let uploads = self
            .renderer
            .update_buffers(device, queue, &mut encoder, &shapes, &screen);

        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load,
                store: wgpu::StoreOp::Store,
            },
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("inspector"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        self.renderer
            .render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
    }
}

fn size_of(view: &wgpu::TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

/// In the surface's own format where it can be, so that opening the inspector compiles nothing.
fn inset_view(gpu: &Gpu, size: UVec2, surface: TextureFormat) -> wgpu::TextureView {
    let format = if surface == TextureFormat::Bgra8Unorm {
        surface
    } else {
        TextureFormat::Rgba8Unorm
    };
    // A frame of a new size may take much, and the last one may have been long ago.
    crate::budget::measure_machine();
    let desc = TextureDesc {
        size: size.extend(1),
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        samples: 1,
    };
    gpu.device
        .create_texture(&desc.to_wgpu())
        .create_view(&Default::default())
}
