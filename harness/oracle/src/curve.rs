//! Transfer functions, between a signal of 0 to 1 and linear light.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Srgb,
    Gamma(f64),
    /// BT.709's camera curve.
    Camera,
}

/// The light of HDR's reference white, in nits (BT.2408).
pub const REFERENCE_WHITE: f64 = 203.0;

/// BT.2100's perceptual quantiser.
pub mod pq {
    const POWERS: [f64; 2] = [2610.0 / 16384.0, 2523.0 / 32.0];
    const TERMS: [f64; 3] = [3424.0 / 4096.0, 2413.0 / 128.0, 2392.0 / 128.0];
    const PEAK: f64 = 10_000.0;

    pub fn nits(signal: f64) -> f64 {
        let root = signal.powf(POWERS[1].recip());
        PEAK * ((root - TERMS[0]).max(0.0) / (TERMS[1] - TERMS[2] * root)).powf(POWERS[0].recip())
    }

    pub fn signal(nits: f64) -> f64 {
        let root = (nits / PEAK).powf(POWERS[0]);
        ((TERMS[0] + TERMS[1] * root) / (1.0 + TERMS[2] * root)).powf(POWERS[1])
    }
}

/// BT.2100's hybrid log-gamma, on its reference display. That display's gamma acts on luminance, so all three channels go together.
pub mod hlg {
    const TERMS: [f64; 3] = [0.178_832_77, 0.284_668_92, 0.559_910_73];
    const PEAK: f64 = 1000.0;
    const GAMMA: f64 = 1.2;

    fn luminance([r, g, b]: [f64; 3]) -> f64 {
        (0.2627 * r + 0.678 * g + 0.0593 * b).max(1e-12)
    }

    pub fn nits(signal: [f64; 3]) -> [f64; 3] {
        let [a, b, c] = TERMS;
        let scene = signal.map(|it| if it <= 0.5 { it * it / 3.0 } else { (((it - c) / a).exp() + b) / 12.0 });
        let gain = PEAK * luminance(scene).powf(GAMMA - 1.0);
        scene.map(|light| gain * light)
    }

    pub fn signal(nits: [f64; 3]) -> [f64; 3] {
        let [a, b, c] = TERMS;
        let gain = (luminance(nits) / PEAK).powf(GAMMA.recip() - 1.0) / PEAK;
        nits.map(|it| gain * it)
            .map(|it| if it <= 1.0 / 12.0 { (3.0 * it).sqrt() } else { a * (12.0 * it - b).ln() + c })
    }
}

impl Curve {
    /// The power, the lift, and the light below which the curve is a straight line, with that line's slope.
    fn shape(self) -> [f64; 4] {
        match self {
            Self::Srgb => [2.4, 0.055, 0.003_130_8, 12.92],
            Self::Gamma(power) => [power, 0.0, 0.0, 1.0],
            Self::Camera => [1.0 / 0.45, 0.099, 0.018, 4.5],
        }
    }

    pub fn power(self) -> f64 {
        self.shape()[0]
    }

    pub fn decode(self, signal: f64) -> f64 {
        let [power, lift, knee, slope] = self.shape();
        if signal <= knee * slope { signal / slope } else { ((signal + lift) / (1.0 + lift)).powf(power) }
    }

    pub fn encode(self, light: f64) -> f64 {
        let [power, lift, knee, slope] = self.shape();
        if light <= knee { light * slope } else { light.powf(1.0 / power) * (1.0 + lift) - lift }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reference_white_is_58_percent_of_pq_and_75_percent_of_hlg() {
        assert!((pq::signal(REFERENCE_WHITE) - 0.5807).abs() < 1e-4 && (pq::nits(0.751_827) - 1000.0).abs() < 0.1);
        assert!((hlg::signal([REFERENCE_WHITE; 3])[0] - 0.75).abs() < 1e-3);
        let colour = [400.0, 20.0, 3.0];
        assert!(hlg::nits(hlg::signal(colour)).iter().zip(colour).all(|(back, nits)| (back - nits).abs() < 1e-3));
    }

    #[test]
    fn each_curve_gives_its_standard_values_both_ways() {
        let rows = [
            (Curve::Srgb, 0.5, 0.214_041),
            (Curve::Srgb, 0.02, 0.001_548),
            (Curve::Camera, 0.409_008, 0.18),
            (Curve::Camera, 0.045, 0.01),
            (Curve::Gamma(2.2), 0.5, 0.217_638),
        ];
        for (curve, signal, light) in rows {
            assert!((curve.decode(signal) - light).abs() < 1e-5, "{curve:?} decodes {signal}");
            assert!((curve.encode(light) - signal).abs() < 1e-5, "{curve:?} encodes {light}");
        }
    }
}
