//! The bits of one NAL unit, written as H.264 and H.265 both have them.

pub struct Writer {
    bytes: Vec<u8>,
    /// The last `pending` bits of this are not yet in `bytes`.
    buffer: u64,
    pending: u32,
    /// How many zero bytes end the payload so far.
    zeros: u32,
}

impl Writer {
    /// Begins a parameter set, whose start code has four bytes.
    pub fn parameter_set(header: &[u8]) -> Self {
        Self { bytes: [&[0, 0, 0, 1], header].concat(), buffer: 0, pending: 0, zeros: 0 }
    }

    pub fn slice(header: &[u8]) -> Self {
        Self { bytes: [&[0, 0, 1], header].concat(), buffer: 0, pending: 0, zeros: 0 }
    }

    /// u(n), for at most 32 bits.
    pub fn bits(&mut self, count: u32, value: u32) {
        self.buffer = self.buffer << count | value as u64;
        self.pending += count;
        while self.pending >= 8 {
            self.pending -= 8;
            let byte = (self.buffer >> self.pending) as u8;
            // Samples could otherwise spell a start code.
            if self.zeros >= 2 && byte <= 3 {
                self.bytes.push(3);
                self.zeros = 0;
            }
            self.bytes.push(byte);
            self.zeros = if byte == 0 { self.zeros + 1 } else { 0 };
        }
    }

    pub fn flag(&mut self, value: bool) {
        self.bits(1, value.into());
    }

    /// ue(v). A signed se(v) of 0 has the same code as 0 has here.
    pub fn golomb(&mut self, value: u32) {
        let digits = (value + 1).ilog2();
        self.bits(digits, 0);
        self.bits(digits + 1, value + 1);
    }

    /// The flag for cropping and its four offsets, which count 4:2:0 chroma samples.
    pub fn crop(&mut self, padding: [u32; 2]) {
        self.flag(padding != [0; 2]);
        if padding != [0; 2] {
            [0, padding[0] / 2, 0, padding[1] / 2].into_iter().for_each(|offset| self.golomb(offset));
        }
    }

    pub fn align(&mut self) {
        self.bits((8 - self.pending) % 8, 0);
    }

    /// Ends the unit with its stop bit.
    pub fn finish(mut self) -> Vec<u8> {
        self.flag(true);
        self.align();
        self.bytes
    }
}
