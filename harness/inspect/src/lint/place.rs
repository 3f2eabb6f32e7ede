//! Maps the location that a compiler gives a finding to a file, line and column that the user can open.

use std::path::{Path, PathBuf};

use chromacheck_compilers::causes::scan;
use chromacheck_compilers::{CompileJob, Dependencies, anchor_paths};
use chromacheck_core::model::{Language, text};
use chromacheck_engine::results::inspection::SourceText;
use chromacheck_rules::Finding;
use chromacheck_spirv::Location;

/// A shader and what it includes.
pub struct SourceFiles<'a> {
    job: &'a CompileJob,
    /// The shader itself comes first.
    files: Vec<SourceFile>,
}

struct SourceFile {
    shown: String,
    /// The path with links and `..` resolved.
    real: Option<PathBuf>,
    code: String,
    lines: Vec<String>,
}

impl SourceFile {
    fn new(shown: &Path, path: &Path, contents: &[u8]) -> Self {
        let code = text::decode(contents);
        let lines = code.lines().map(str::to_owned).collect();
        Self { shown: shown.display().to_string(), real: path.canonicalize().ok(), code, lines }
    }
}

impl<'a> SourceFiles<'a> {
    /// `path` is the shader's file as the user gave it.
    pub fn of(path: &Path, job: &'a CompileJob) -> Self {
        let (source, working_folder) = (&job.source, job.source.working_folder.as_deref());
        let shader = SourceFile::new(path, path, &source.contents);
        let included = Dependencies::of(source, &anchor_paths(&job.build.flags, working_folder)).files;
        let included = included.into_iter().map(|(path, contents)| {
            let relative = working_folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(&path);
            SourceFile::new(relative, &path, &contents)
        });
        Self { job, files: [shader].into_iter().chain(included).collect() }
    }

    /// For the results. The shader itself comes first.
    pub fn texts(self) -> Vec<SourceText> {
        let is_text = self.job.source.language != Language::Spirv;
        let files = self.files.into_iter().filter(|_| is_text);
        files.map(|file| SourceText { file: file.shown, text: file.code }).collect()
    }

    pub fn place<R>(&self, finding: &Finding<R>) -> Option<Location> {
        let hint = finding.location.as_ref().and_then(|location| Some((self.file(&location.file)?, location)));
        if finding.op == Some(chromacheck_spirv::Op::Variable) {
            // Compilers often misplace declarations, so their location only chooses among those found in the text.
            let is_hinted =
                |found: &Location| hint.is_some_and(|(file, at)| file.shown == found.file && at.line == found.line);
            let declarations = self.files.iter().flat_map(|file| {
                let found = scan::declarations(&file.code, &finding.variable).into_iter();
                found.map(|(line, column)| Location { file: file.shown.clone(), line, column: Some(column) })
            });
            if let Some(declaration) = declarations.min_by_key(|found| !is_hinted(found)) {
                return Some(declaration);
            }
        }
        let Some((file, &Location { line, column, .. })) = hint else {
            // A `#line` directive may name any file. slangc also names its own built-in ones.
            return finding.location.clone().filter(|location| !location.file.ends_with(".meta.slang"));
        };
        let column = column.or_else(|| Some(scan::column(file.lines.get(line as usize - 1)?, &finding.variable)));
        Some(Location { file: file.shown.clone(), line, column })
    }

    /// Compilers run where the shader has its bare name, and are given its own folder for includes.
    fn file(&self, compiled_as: &str) -> Option<&SourceFile> {
        let real = self.job.source.folder.as_ref().and_then(|folder| folder.join(compiled_as).canonicalize().ok());
        let same = self.files.iter().find(|file| real.is_some() && file.real == real);
        same.or_else(|| self.files.first().filter(|_| compiled_as == self.job.source.name))
    }
}
