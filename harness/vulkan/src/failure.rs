//! The renderer's error type, and the classification of `VkResult` errors.

use ash::vk;

use chromacheck_core::request::RenderOutcome;

pub type Result<T> = std::result::Result<T, Failure>;

/// Why a request gave no pixels. The variants are those of [`RenderOutcome`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Unsupported(String),
    Refused(String),
    Misdecoded(String),
    DeviceLost(String),
    Error(String),
}

impl Failure {
    pub fn of_call(command: &str, result: vk::Result) -> Self {
        let text = format!("{command} returned VK_{result:?}");
        match result {
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost(text),
            vk::Result::ERROR_OUT_OF_HOST_MEMORY
            | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY
            | vk::Result::ERROR_TOO_MANY_OBJECTS => Self::Error(text),
            _ => Self::Refused(text),
        }
    }

    /// The request contradicts itself, which is the harness's fault.
    pub fn malformed(what: impl std::fmt::Display) -> Self {
        Self::Error(format!("malformed render request: {what}"))
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Unsupported(text)
        | Self::Refused(text)
        | Self::Misdecoded(text)
        | Self::DeviceLost(text)
        | Self::Error(text)) = self;
        f.write_str(text)
    }
}

impl std::error::Error for Failure {}

impl From<Failure> for RenderOutcome {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Unsupported(text) => Self::Unsupported(text),
            Failure::Refused(text) => Self::Refused(text),
            Failure::Misdecoded(text) => Self::Misdecoded(text),
            Failure::DeviceLost(text) => Self::DeviceLost(text),
            Failure::Error(text) => Self::Error(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lack_of_memory_accuses_nobody() {
        let of = |result| Failure::of_call("vkCreateSampler", result);
        assert!(matches!(of(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY), Failure::Error(_)));
        assert!(matches!(of(vk::Result::ERROR_DEVICE_LOST), Failure::DeviceLost(_)));
        assert_eq!(of(vk::Result::ERROR_UNKNOWN), Failure::Refused("vkCreateSampler returned VK_ERROR_UNKNOWN".into()));
    }
}
