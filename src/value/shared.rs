//! Structs that Rust fills and WGSL reads.

/// Declares such structs, with the offsets that a test holds against the shaders'.
macro_rules! shared_with_wgsl {
    ($($name:ident { $($field:ident: $kind:ty,)+ })+) => {$(
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name { $(pub $field: $kind,)+ }

        #[cfg(test)]
        impl $name {
            pub const LAYOUT: (&str, usize, &[(&str, usize)]) =
                (stringify!($name), size_of::<Self>(), &[$((stringify!($field), std::mem::offset_of!(Self, $field)),)+]);
        }
    )+};
}

pub(crate) use shared_with_wgsl;
