//! The browser's GPU.

use wasm_bindgen::prelude::*;

use crate::{Error, Gpu};

/// One serves all the canvases of a page, which then share their pipelines.
#[wasm_bindgen(js_name = Device)]
pub struct WebDevice {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
    pub(super) gpu: Gpu,
}

#[wasm_bindgen(js_class = Device)]
impl WebDevice {
    /// Fails where WebGPU is missing or switched off.
    pub async fn open() -> Result<WebDevice, JsError> {
        console_error_panic_hook::set_once();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = instance
            .request_adapter(&wgpu::RequestAdapterOptions::default())
            .await
            .map_err(|_| Error::Gpu("this browser offers no WebGPU adapter".into()))?;
        let gpu = Gpu::on(&adapter).await?;
        Ok(Self {
            instance,
            adapter,
            gpu,
        })
    }

    /// Whether it has been lost or has reported an error. It is then of no more use.
    #[wasm_bindgen(getter, js_name = hasFailed)]
    pub fn has_failed(&self) -> bool {
        self.gpu.check().is_err()
    }

    /// Settles when the GPU has done all that it has been given so far.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn finished(&self) -> js_sys::Promise {
        finished(&self.gpu)
    }
}

pub fn finished(gpu: &Gpu) -> js_sys::Promise {
    js_sys::Promise::new(&mut |resolve, _| {
        gpu.queue.on_submitted_work_done(move || {
            // Resolving a promise throws nothing.
            let _ = resolve.call0(&JsValue::UNDEFINED);
        });
    })
}
