//! The cache, ordinary files, and the things that chromacheck uses.
