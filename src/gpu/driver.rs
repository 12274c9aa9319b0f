//! What fxrun does differently on different adapters. No choice here depends on a timing.

use wgpu::{AdapterInfo, DeviceType};

use crate::scene::Executor;

/// Set to anything, it makes a software adapter take the path of a real GPU, so that the tests can
/// run that path.
const NO_WORKAROUNDS: &str = "FXRUN_NO_WORKAROUNDS";

/// The rewrites are measured to gain on Mesa 22, and to gain nothing on this version.
const FIRST_MESA_WITHOUT_REWRITES: u32 = 26;

/// NVIDIA's Hopper and Blackwell cards for data centres, which have very little raster hardware.
const COMPUTE_CARDS: [&str; 10] = [
    "H20", "H100", "H200", "H800", "GH200", "B100", "B200", "B300", "GB200", "GB300",
];

/// How far shaders are rewritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// Not at all, for a real GPU and for most software adapters.
    Plain,
    /// Only as an old software adapter needs, so that its compute executor tests what a real GPU
    /// runs.
    Safe,
    /// For that adapter's speed.
    Software,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Driver {
    /// It runs on the CPU, keeps megabytes for each pipeline, and may end a shader's long loops.
    pub is_software: bool,
    /// It gains from the rewrites in `software`.
    wants_rewrites: bool,
    pub default_executor: Executor,
}

impl Driver {
    pub fn of(adapter: &AdapterInfo) -> Self {
        let is_software =
            adapter.device_type == DeviceType::Cpu && std::env::var_os(NO_WORKAROUNDS).is_none();
        Self::new(&adapter.name, &adapter.driver_info, is_software)
    }

    pub fn dialect(&self, executor: Executor) -> Dialect {
        match (self.wants_rewrites, executor) {
            (false, _) => Dialect::Plain,
            (true, Executor::Compute) => Dialect::Safe,
            (true, Executor::Raster) => Dialect::Software,
        }
    }

    fn new(name: &str, version: &str, is_software: bool) -> Self {
        let is_old_mesa =
            mesa_release(version).is_some_and(|release| release < FIRST_MESA_WITHOUT_REWRITES);
        let is_compute_card = name
            .split([' ', '-'])
            .any(|word| COMPUTE_CARDS.contains(&word));
        Self {
            is_software,
            wants_rewrites: is_software && is_old_mesa,
            default_executor: if is_compute_card {
                Executor::Compute
            } else {
                Executor::Raster
            },
        }
    }
}

/// The 22 of `Mesa 22.3.6 (LLVM 15.0.6)`.
fn mesa_release(version: &str) -> Option<u32> {
    version
        .strip_prefix("Mesa ")?
        .split('.')
        .next()?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cards_with_little_raster_hardware_default_to_compute() {
        for name in [
            "NVIDIA H100 80GB HBM3",
            "NVIDIA H200",
            "NVIDIA GH200 480GB",
            "NVIDIA H100-PCIe",
        ] {
            assert_eq!(
                Driver::new(name, "580.65.06", false).default_executor,
                Executor::Compute,
                "{name}"
            );
        }
        for name in [
            "NVIDIA GeForce RTX 4070",
            "NVIDIA RTX A2000",
            "AMD Radeon RX 6800 (RADV NAVI21)",
            "Intel(R) Arc(tm) B580",
            "Apple M2",
        ] {
            assert_eq!(
                Driver::new(name, "", false).default_executor,
                Executor::Raster,
                "{name}"
            );
        }
    }

    #[test]
    fn only_an_old_mesa_on_the_cpu_gets_rewritten_shaders() {
        assert!(Driver::new("llvmpipe", "Mesa 22.3.6 (LLVM 15.0.6)", true).wants_rewrites);
        assert!(!Driver::new("llvmpipe", "Mesa 26.2.0 (LLVM 21.1.0)", true).wants_rewrites);
        assert!(!Driver::new("SwiftShader Device", "5.0.0", true).wants_rewrites);
        assert!(
            !Driver::new("AMD Radeon RX 6800 (RADV NAVI21)", "Mesa 22.3.6", false).wants_rewrites
        );
    }
}
