//! Structs and constants that Rust and WGSL share. They are declared in Rust, and their WGSL is
//! generated.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

/// A type that a shared struct's field may have.
pub trait WgslType {
    const NAME: &str;
    /// In bytes, by WGSL's rules.
    const ALIGNMENT: usize;
}

macro_rules! wgsl_types {
    ($($rust:ty => $wgsl:literal aligned to $alignment:literal,)+) => {
        $(impl WgslType for $rust {
            const NAME: &str = $wgsl;
            const ALIGNMENT: usize = $alignment;
        })+
    };
}

wgsl_types! {
    f32 => "f32" aligned to 4,
    i32 => "i32" aligned to 4,
    u32 => "u32" aligned to 4,
    Vec2 => "vec2f" aligned to 8,
    Vec3 => "vec3f" aligned to 16,
    Vec4 => "vec4f" aligned to 16,
    UVec2 => "vec2u" aligned to 8,
    Mat4 => "mat4x4f" aligned to 16,
}

#[derive(Debug)]
pub struct FieldLayout {
    pub name: &'static str,
    pub wgsl_type: &'static str,
    /// In bytes, as its size is.
    pub offset: usize,
    pub size: usize,
}

#[derive(Debug)]
pub struct StructLayout {
    pub name: &'static str,
    /// What a shader file imports it as.
    pub module: &'static str,
    pub fields: &'static [FieldLayout],
}

impl StructLayout {
    pub fn wgsl(&self) -> String {
        let mut text = format!("struct {} {{\n", self.name);
        for field in self.fields {
            text += &format!("    {}: {},\n", field.name, field.wgsl_type);
        }
        text + "}\n"
    }

    /// The struct, and a function `read_NAME(first)` that reads one from an array of `vec4u`. Its
    /// fields must be scalars, vectors, matrices or `List`s.
    pub fn wgsl_with_reader(&self, array: &str) -> String {
        let fields: Vec<String> = self
            .fields
            .iter()
            .map(|field| field.read_from(array))
            .collect();
        let fields = fields.join(", ");
        let name = self.name;
        self.wgsl()
            + &format!("fn read_{name}(first: u32) -> {name} {{ return {name}({fields}); }}\n")
    }

    /// A constant `NAME_FIELD` for each field, with the `vec4` that holds it.
    pub fn wgsl_places(&self) -> String {
        let constant = |field: &FieldLayout| {
            let name = format!("{}_{}", self.name, field.name).to_uppercase();
            format!("const {name} = {}u;\n", field.place().0)
        };
        self.fields.iter().map(constant).collect()
    }

    /// A function `with_VARIATION_NAME(plain, variations, who)`, which gives the struct's floats as
    /// one particle has them. `variation` is a function of `draw/variation`, and `varied` has a bit
    /// for each `vec4` that it is asked about.
    pub fn wgsl_variation(&self, variation: &str, varied: u32) -> String {
        let name = self.name;
        let is_float =
            |field: &&FieldLayout| field.wgsl_type == "f32" || field.wgsl_type.ends_with('f');
        let floats: Vec<_> = self.fields.iter().filter(is_float).collect();
        let mut sums = String::new();
        for together in floats.chunk_by(|a, b| a.place().0 == b.place().0) {
            let (index, _) = together[0].place();
            if varied & (1 << index) == 0 {
                continue;
            }
            sums += &format!("added = {variation}(variations, {index}u, who);");
            for field in together {
                sums += &format!("own.{} += added.{};", field.name, field.place().1);
            }
        }
        format!(
            "fn with_{variation}_{name}(plain: {name}, variations: u32, who: Individual) -> {name} {{
                var own = plain; var added: vec4f; if IS_INDIVIDUAL {{ {sums} }} return own;
            }}\n"
        )
    }
}

impl FieldLayout {
    /// The `vec4` that holds it, and its components there.
    fn place(&self) -> (usize, &'static str) {
        let first_component = self.offset % 16 / 4;
        (
            self.offset / 16,
            &"xyzw"[first_component..][..self.size / 4],
        )
    }

    fn read_from(&self, array: &str) -> String {
        if self.wgsl_type == Mat4::NAME {
            let column = |index: usize| format!("bitcast<vec4f>({array}[first + {index}u])");
            let columns: Vec<_> = (self.offset / 16..).take(4).map(column).collect();
            return format!("mat4x4f({})", columns.join(", "));
        }
        let (index, components) = self.place();
        let words = format!("{array}[first + {index}u].{components}");
        match self.wgsl_type {
            "List" => format!("List({words}.x, {words}.y)"),
            plain => format!("bitcast<{plain}>({words})"),
        }
    }
}

/// Declares a struct that can be copied to the GPU as it is, with its `LAYOUT`. It does not compile
/// if WGSL would pad it, so the two languages always agree on its offsets.
macro_rules! wgsl_struct {
    (
        $(#[$doc:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_doc:meta])* $field_visibility:vis $field:ident: $kind:ty,)+
        }
    ) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name {
            $($(#[$field_doc])* $field_visibility $field: $kind,)+
        }

        impl $name {
            pub const LAYOUT: $crate::value::StructLayout = $crate::value::StructLayout {
                name: stringify!($name),
                module: concat!("shared/", stringify!($name)),
                fields: &[$($crate::value::to_wgsl::FieldLayout {
                    name: stringify!($field),
                    wgsl_type: <$kind as $crate::value::to_wgsl::WgslType>::NAME,
                    offset: std::mem::offset_of!($name, $field),
                    size: size_of::<$kind>(),
                },)+],
            };
        }

        const _: () = {$(
            let alignment = <$kind as $crate::value::to_wgsl::WgslType>::ALIGNMENT;
            assert!(
                std::mem::offset_of!($name, $field).is_multiple_of(alignment),
                concat!("WGSL would put padding before `", stringify!($field), "`"),
            );
            assert!(
                size_of::<$name>().is_multiple_of(alignment),
                concat!("WGSL would put padding at the end of `", stringify!($name), "`"),
            );
        )+};
    };
}

/// A value that a shared constant may have.
pub trait WgslLiteral {
    fn literal(&self) -> String;
}

impl WgslLiteral for u32 {
    fn literal(&self) -> String {
        format!("{self}u")
    }
}

impl WgslLiteral for i32 {
    fn literal(&self) -> String {
        self.to_string()
    }
}

impl WgslLiteral for f32 {
    fn literal(&self) -> String {
        format!("{self:?}")
    }
}

impl WgslLiteral for bool {
    fn literal(&self) -> String {
        self.to_string()
    }
}

/// The WGSL that declares these constants. Each is a Rust constant's name, or `NAME = value`.
macro_rules! wgsl_constants {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($($name:ident $(= $value:expr)?),+ $(,)?) => {
        [$(format!(
            "const {} = {};\n",
            stringify!($name),
            $crate::value::to_wgsl::WgslLiteral::literal(&$crate::value::wgsl_constants!(@value $name $($value)?)),
        )),+].concat()
    };
}

pub(crate) use wgsl_constants;
pub(crate) use wgsl_struct;

#[cfg(test)]
mod tests {
    use wgpu::naga;

    use super::*;

    /// The offset that the shader compiler gives a field of this type after one `f32`.
    fn offset_after_a_float(wgsl_type: &str) -> usize {
        let text = format!("struct Probe {{ first: f32, second: {wgsl_type} }}");
        let module = naga::front::wgsl::parse_str(&text).unwrap();
        let mut types = module.types.iter();
        let offset = types.find_map(|(_, found)| match &found.inner {
            naga::TypeInner::Struct { members, .. } => Some(members[1].offset),
            _ => None,
        });
        offset.unwrap() as usize
    }

    #[test]
    fn alignments_are_the_shader_compilers() {
        fn check<T: WgslType>() {
            assert_eq!(offset_after_a_float(T::NAME), T::ALIGNMENT, "{}", T::NAME);
        }
        check::<f32>();
        check::<i32>();
        check::<u32>();
        check::<Vec2>();
        check::<Vec3>();
        check::<Vec4>();
        check::<UVec2>();
        check::<Mat4>();
    }
}
