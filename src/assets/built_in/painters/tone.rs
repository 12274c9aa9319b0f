//! Curves that shape brightness.

/// Eases from 0 at `from` to 1 at `to`. Either may be the larger.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A bell curve: 1 at zero, and about a third at `width` to either side.
pub fn bell(x: f32, width: f32) -> f32 {
    (-(x / width).powi(2)).exp()
}

/// Remaps `values` so that all levels are about equally common, which makes erosion steady.
///
/// The curve is a sum of soft steps, one at each quantile. Exact ranks would add grain and
/// flatten the peaks.
pub fn even_out(values: &[f32]) -> Vec<f32> {
    const STEPS: usize = 24;
    /// Half the width of a step, as a share of the range between the outermost steps.
    const SOFTNESS: f32 = 0.16;
    /// A little of the original keeps a slope beyond the outermost steps.
    const LEAST_SLOPE: f32 = 0.01;

    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f32::total_cmp);
    let quantile = |step: usize| sorted[(2 * step + 1) * sorted.len() / (2 * STEPS)];
    let quantiles: [f32; STEPS] = std::array::from_fn(quantile);
    let reach = SOFTNESS * (quantiles[STEPS - 1] - quantiles[0]);
    let remap = |&value: &f32| {
        let step = |quantile: &f32| smoothstep(-reach, reach, value - quantile);
        let level = quantiles.iter().map(step).sum::<f32>() / STEPS as f32;
        level + LEAST_SLOPE * value / reach
    };
    values.iter().map(remap).collect()
}
