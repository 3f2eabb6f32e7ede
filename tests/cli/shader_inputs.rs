//! What a real shader is given besides its video.
