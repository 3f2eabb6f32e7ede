use std::path::Path;

use anyhow::{Context, Result, bail};
use hassle_rs::{DxcCompiler, DxcIncludeHandler, DxcLibrary};

use super::Logged;
use crate::compile::dxc::{entry, profile};
use crate::model::text;

pub struct Dxc {
    compiler: DxcCompiler,
    library: DxcLibrary,
    /// Last, so that the code outlives its objects.
    _code: hassle_rs::Dxc,
}

impl Dxc {
    pub fn load(path: &Path) -> Result<Self> {
        let load = || -> hassle_rs::Result<Self> {
            let code = hassle_rs::Dxc::new(Some(path.to_owned()))?;
            Ok(Self { compiler: code.create_compiler()?, library: code.create_library()?, _code: code })
        };
        load().with_context(|| format!("cannot load {} as DXC", path.display()))
    }

    pub fn compile(&self, arguments: &[String]) -> Result<Logged> {
        let [flags @ .., name, _, output] = arguments else { bail!("expected FLAGS... SOURCE -Fo OUTPUT") };
        if let Some(file) = flags.iter().find(|flag| flag.starts_with('@')) {
            bail!("DXC's library cannot read flags from {file}: write them out, or pass --compiler dxc=EXECUTABLE");
        }
        let source = text::read(Path::new(name))?;
        let blob = self.library.create_blob_with_encoding_from_str(&source)?;
        let (entry, profile) = (entry(flags).unwrap_or_default(), profile(flags).unwrap_or_default());
        let flags: Vec<&str> = flags.iter().map(String::as_str).collect();
        let compiled = self.compiler.compile(&blob, name, entry, profile, &flags, Some(&mut Files), &[]);
        let (Ok(result) | Err((result, _))) = &compiled;
        let log = self.library.get_blob_as_string(&result.get_error_buffer()?.into())?;
        if compiled.is_err() {
            return Ok(Err(log));
        }
        std::fs::write(output, result.get_result()?.to_vec::<u8>())?;
        Ok(Ok(log))
    }

    /// The preprocessor's view of it, which every build has.
    pub fn version(&self) -> Result<String> {
        let macros = "__DXC_VERSION_MAJOR __DXC_VERSION_MINOR __DXC_VERSION_RELEASE __DXC_VERSION_COMMITS";
        let blob = self.library.create_blob_with_encoding_from_str(macros)?;
        let Ok(result) = self.compiler.preprocess(&blob, "version", &[], None, &[]) else { return Ok(String::new()) };
        let expanded = self.library.get_blob_as_string(&result.get_result()?)?;
        Ok(expanded.trim_end_matches(['\0', '\n']).lines().last().unwrap_or_default().trim().replace(' ', "."))
    }
}

struct Files;

impl DxcIncludeHandler for Files {
    fn load_source(&mut self, name: String) -> Option<String> {
        // An empty blob would read as a missing file.
        text::read(Path::new(&name)).ok().map(|text| if text.is_empty() { "\n".to_owned() } else { text })
    }
}
