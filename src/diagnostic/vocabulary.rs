//! What Unity, Godot, Niagara, Hanabi, Effekseer and CSS call the things that fxrun has.

pub struct Translation {
    pub ours: &'static str,
    /// Separated by spaces. Case, `_` and `-` do not count, so `start_speed` stands for
    /// `startSpeed` too.
    pub theirs: &'static str,
    /// How ours differs, where the name is not all.
    pub advice: &'static str,
}

const fn word(ours: &'static str, theirs: &'static str) -> Translation {
    Translation {
        ours,
        theirs,
        advice: "",
    }
}

impl Translation {
    const fn but(self, advice: &'static str) -> Self {
        Self { advice, ..self }
    }
}

/// A word may have several meanings. The first that fits where it is written is offered.
pub const TRANSLATIONS: &[Translation] = &[
    // Emitters
    word(
        "speed",
        "start_speed initial_speed initial_velocity start_velocity velocity init_velocity launch_speed",
    ),
    word(
        "damping",
        "drag linear_drag linear_damping linear_damp friction dampen air_resistance deceleration end_speed",
    ),
    word("damping", "limit_velocity limit_velocity_over_lifetime"),
    word(
        "rate",
        "rate_over_time emission emission_rate emit_rate spawn_rate birth_rate generation_rate",
    ),
    word("rate", "particles_per_second spawner"),
    word("rate", "amount")
        .but("It is births a second; for a number born at once, write `burst_count`"),
    word("rate", "spawn_interval generation_time frequency").but("It is births a second"),
    word("rate_over_distance", "spawn_per_unit spawn_spacing"),
    word(
        "burst_count",
        "burst bursts count spawn_count spawn_burst spawn_burst_instantaneous particle_count num_particles",
    ),
    word("burst_count", "quantity"),
    word("burst_count", "explosiveness").but("Those particles are all born at once"),
    word("burst_interval", "repeat_interval interval period"),
    word("max_particles", "capacity max_count max_generation"),
    word(
        "lifetime",
        "start_lifetime life lifespan time_to_live ttl max_age",
    ),
    word("looping", "one_shot once play_once").but("A one-shot has `looping: false`"),
    word("looping", "loop looped loops repeat loop_behavior"),
    word("prewarm", "preprocess warmup warmup_time").but("It is `true` or `false`"),
    word("duration", "loop_duration spawn_duration length"),
    word(
        "gravity",
        "acceleration accel force gravity_force constant_force force_over_lifetime wind",
    ),
    word("gravity", "gravity_modifier gravity_scale")
        .but("It is an acceleration, such as `(0, -980)`"),
    word("angle", "direction emission_angle launch_angle arc")
        .but("It is an arc in degrees, such as `(80, 100)`: 0 is right and 90 is up"),
    word(
        "shape",
        "emission_shape emitter_shape spawn_shape shape_location generation_location spawn_method",
    ),
    word("shape", "emission_sphere_radius emission_ring_radius")
        .but("Write `shape: Circle(radius: …)` or `shape: Sphere(radius: …)`"),
    word("shape", "emission_box_extents emission_rect_extents")
        .but("Write `shape: Rect(size: …)`, with the whole width and height"),
    word(
        "noise",
        "turbulence turbulence_enabled curl_noise curl_noise_force",
    ),
    word(
        "start_size",
        "size initial_size particle_size sprite_size start_scale scale_amount",
    ),
    word("end_size", "final_size end_scale"),
    word(
        "size_curve",
        "size_over_lifetime size_over_life scale_curve scale_amount_curve scale_over_life scale_sprite_size",
    ),
    word("start_color", "color initial_color particle_color"),
    word("start_color", "start_alpha start_opacity initial_alpha")
        .but("Alpha is part of the colour, as in `\"#ffffff80\"`"),
    word("end_color", "final_color"),
    word("end_color", "end_alpha end_opacity alpha_end fade fade_out")
        .but("Alpha is part of the colour, and particles fade out unless it is written"),
    word(
        "color_gradient",
        "color_over_lifetime color_over_life color_ramp color_curve scale_color alpha_curve gradient",
    ),
    word(
        "tints",
        "color_initial_ramp colors palette random_color hue_variation tint",
    ),
    word(
        "start_rotation",
        "initial_rotation start_angle sprite_rotation",
    ),
    word(
        "angular_velocity",
        "rotation_over_lifetime rotation_speed rotation_rate sprite_rotation_rate angular_speed spin",
    ),
    word("stretch", "velocity_scale length_scale"),
    word(
        "facing",
        "align_to_velocity align_y particle_flag_align_y orient",
    )
    .but("Write `facing: Velocity`"),
    word("space", "simulation_space"),
    word("space", "local_coords local_space").but("Write `space: Local`"),
    word(
        "sheet",
        "texture_sheet_animation flipbook sprite_sheet sub_uv hframes vframes atlas",
    ),
    word("trail", "trails trail_enabled"),
    word("model", "mesh geometry draw_pass_1"),
    word(
        "facing",
        "billboard billboard_mode render_alignment render_mode",
    ),
    word("soft", "soft_particles depth_fade proximity_fade"),
    word("erode", "dissolve erosion alpha_erosion alpha_clip"),
    word("rim", "fresnel falloff"),
    word("scroll", "uv_scroll pan panner"),
    word("tile", "tiling uv_scale repeat"),
    word("warp", "distortion uv_distortion flow"),
    word("normals", "normal normal_map bump"),
    word("sweep", "angle arc start_angle end_angle"),
    word("radii", "radius").but("It is one radius, or `(bottom, top)`"),
    word("floor", "collision collisions collision_mode ground"),
    word(
        "bounce",
        "bounciness restitution collision_bounce elasticity",
    ),
    word("friction", "dampen collision_friction"),
    word("chance", "probability emit_probability"),
    word("spread", "angle cone_angle").but("It is degrees either side of +y"),
    word("columns", "hframes cols tiles_x num_tiles_x"),
    word("rows", "vframes tiles_y num_tiles_y"),
    // Any node
    word(
        "position",
        "pos translation translate location offset x y z",
    ),
    word("position", "transform").but("`rotation` and `scale` stand beside it"),
    word("rotation", "rotate rotation_degrees angle rot"),
    word("opacity", "alpha"),
    word("opacity", "transparency").but("1 is opaque"),
    word("alpha", "opacity"),
    word(
        "order",
        "z_index z_order sorting_order sort_order draw_order render_priority depth",
    ),
    word("enabled", "visible active visibility"),
    word(
        "start",
        "delay start_delay spawn_delay initial_delay start_time animation_delay",
    ),
    word(
        "play_on_start",
        "play_on_awake autoplay autostart auto_activate emitting starts_active",
    ),
    word("name", "id"),
    word("children", "nodes child"),
    word("nodes", "children emitters entities objects layers"),
    word("nodes", "effects post_process post_processing")
        .but("Effects on the whole picture go in a node: `PostProcess(effects: […])`"),
    word("effects", "filters filter modifiers fx"),
    word(
        "blend",
        "blend_mode blending mix_blend_mode alpha_mode alpha_blend",
    ),
    word("blend", "additive").but("Write `blend: Additive`"),
    word("texture", "image sprite src source path file"),
    word("file", "path src source shader scene"),
    word("values", "params parameters uniforms"),
    word("params", "parameters variables vars properties"),
    word(
        "color",
        "fill tint modulate albedo background background_color font_color",
    ),
    word("background", "background_color clear_color bg color"),
    word("size", "width height w h").but("It holds both the width and the height"),
    word("size", "resolution dimensions font_size diameter viewport"),
    word("size", "radius extents").but("It is the whole width and height"),
    word("radius", "size sigma"),
    word(
        "stroke",
        "stroke_width border border_width outline line_width thickness",
    ),
    word("corner_radius", "border_radius rounding"),
    word("width", "thickness stroke_width line_width"),
    word("text", "content string label"),
    word("font", "font_family"),
    word("align", "text_align alignment horizontal_alignment"),
    word("seamless", "loop looping"),
    word("fov", "field_of_view"),
    word("look_at", "target"),
    word("bloom_scale", "strength"),
    word("blur", "radius sigma blur_radius softness"),
    word("intensity", "strength amount weight"),
    word("ttl", "duration lifetime"),
    word("period", "frequency speed duration").but("It is the seconds in one cycle"),
    word("center", "offset base mean"),
    // Kinds of node
    word(
        "Emitter",
        "ParticleSystem Particles ParticleEmitter ParticleEffect GPUParticles2D GPUParticles3D CPUParticles2D",
    ),
    word("Emitter", "CPUParticles3D EffectAsset NiagaraSystem"),
    word("Ellipse", "Circle Disc Oval"),
    word("Rect", "Rectangle Quad Square Box ColorRect"),
    word(
        "Sprite",
        "Image Sprite2D AnimatedSprite2D SpriteRenderer Texture Billboard",
    ),
    word("Text", "Label"),
    word(
        "Group",
        "Node Node2D Node3D GameObject Container Layer CanvasGroup",
    ),
    word(
        "Light",
        "PointLight PointLight2D DirectionalLight AmbientLight OmniLight3D",
    ),
    word("Mesh", "Model MeshInstance3D MeshRenderer"),
    word("Arc", "Ring Annulus"),
    word("Cylinder", "Tube Cone"),
    word("Line", "Line2D LineRenderer Polyline Path"),
    word("Trail", "Ribbon TrailRenderer Track"),
    word("Include", "Prefab Instance Import Scene"),
    word("ForceField", "Attractor Force Wind WindZone Vortex Gravity"),
    word(
        "PostProcess",
        "Volume PostProcessVolume PostProcessing WorldEnvironment",
    ),
    // Effects
    word("Blur", "GaussianBlur BoxBlur"),
    word("ZoomBlur", "RadialBlur"),
    word(
        "Adjust",
        "Saturate Saturation HueRotate Hue WhiteBalance ColorAdjustments",
    ),
    word("Exposure", "Brightness"),
    word("Transparency", "Opacity Alpha Fade"),
    word("Colorize", "Tint"),
    word("ColorGrade", "Sepia Invert ColorGrading"),
    word("OldFilm", "FilmGrain Grain"),
    word("Lens", "LensDistortion Fisheye"),
    word("Haze", "HeatHaze Distortion"),
    word("Crt", "Scanlines"),
    word("Pixelate", "Mosaic"),
    word("DropShadow", "Shadow BoxShadow TextShadow"),
    word("GodRay", "LightShafts SunShafts"),
    word("Lut", "ColorLookup"),
    // Keywords and animations
    word("Additive", "Add Lighter PlusLighter LinearDodge"),
    word(
        "Normal",
        "Alpha AlphaBlend Blend Mix SourceOver Translucent",
    ),
    word("Subtract", "Sub Subtractive"),
    word("Opaque", "Cutout Mask AlphaTest"),
    word("Refract", "Distortion Distort"),
    word("Multiply", "Mul Modulate"),
    word("Premultiplied", "PremultAlpha Premultiply"),
    word("Nearest", "Point Pixelated"),
    word("Linear", "Bilinear Lerp"),
    word("EaseIn", "In InQuad QuadIn QuadraticIn"),
    word("EaseOut", "Out OutQuad QuadOut QuadraticOut"),
    word(
        "EaseInOut",
        "Ease InOut InOutQuad QuadInOut QuadraticInOut Smooth SmoothStep",
    ),
    word("Step", "Constant Hold Steps StepEnd"),
    word("World", "Global"),
    word("Circle", "Ring Disc Donut"),
    word("Disc", "Circle"),
    word("Rect", "Rectangle Edge Line"),
    word("Box", "Cube"),
    word("Sphere", "Hemisphere SphereSurface"),
    word("Point", "Attractor Radial"),
    word("Directional", "Wind"),
    word(
        "Keys",
        "Curve AnimationCurve Keyframes Gradient Tween Lerp FCurve",
    ),
    word("Random", "Rand Uniform Range RandomRange Between"),
    word("Sine", "Sin Cos Oscillate Wave"),
    word("Noise", "Perlin Wiggle"),
    word("Param", "Parameter Property Var"),
    // `fxrun.toml`
    word("export", "render output bake"),
    word("fps", "frame_rate"),
    word("supersample", "samples msaa antialias antialiasing"),
    word("asset_dirs", "assets asset_paths search_paths"),
];
