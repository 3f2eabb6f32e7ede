//! Discovery of the compilers, tools and drivers installed on this machine.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;

use chromacheck_core::model::words::{Word, unknown};

use super::choice::CompilerOverride;
use super::identity::Identifier;
use crate::folders::{cache_folder, install_folder};
use crate::kind::{CompilerKind, compiler_name};
use crate::program::{InstalledCompiler, Origin, Program, Tool, executable, found_at};
use crate::setup::{Mesa, Package, Platform, SLANG_GLSLANG_DLL};
use crate::version::numbers;

#[derive(Clone, Debug)]
pub struct Toolchain {
    compilers: Vec<InstalledCompiler>,
    on_request: Vec<OnRequest>,
    identifier: Identifier,
    tools: BTreeMap<Tool, Program>,
    /// Why programs that were found cannot be used.
    problems: Vec<String>,
    root: PathBuf,
    vulkan: PathBuf,
}

/// A compiler that is identified only when it is first needed, since that may mean hashing hundreds of megabytes.
#[derive(Clone, Debug)]
struct OnRequest {
    name: String,
    candidate: Candidate,
    identified: OnceLock<Result<InstalledCompiler, String>>,
}

impl Toolchain {
    /// Fails only for an override that cannot be used.
    pub fn discover(overrides: &[CompilerOverride]) -> Result<Self> {
        let root = install_folder();
        let vulkan = Package::vulkan().folder_in(&root);
        // Cached beside the programs, so that emptying the compile cache does not mean hashing them again.
        let homes = root.is_dir().then(|| root.clone()).into_iter().chain([cache_folder()]);
        let folders = homes.map(|home| home.join("identities")).collect();
        let identifier = Identifier { folders, shaderc_prefix: vulkan.clone() };
        let (compilers, on_request, tools, problems) = Default::default();
        let mut found = Self { compilers, on_request, identifier, tools, problems, root, vulkan };
        for CompilerOverride { name, kind, path } in overrides.iter().cloned() {
            ensure!(found.compiler(&name).is_err(), "--compiler names {name} twice; call one of them {kind}@LABEL");
            let program = found.identifier.identify(kind, path, Origin::Override)?;
            found.compilers.push(InstalledCompiler { name, kind, program });
        }
        for (name, kind, candidates) in found.compiler_candidates() {
            if found.compiler(&name).is_ok() {
                continue;
            } else if kind.compiler().is_on_request() {
                let best = candidates.into_iter().next();
                found.on_request.extend(best.map(|candidate| OnRequest {
                    name,
                    candidate,
                    identified: OnceLock::new(),
                }));
            } else if let Some(program) = found.first_usable(kind, candidates) {
                found.compilers.push(InstalledCompiler { name, kind, program });
            }
        }
        found.compilers.sort_by_key(|it| (it.kind, it.name.contains('@'), numbers(&it.program.version)));
        for &tool in Tool::ALL {
            let names = [executable(tool.name())];
            let candidates = found_at(&found.vulkan, &names, Origin::Pinned).into_iter().chain(users_own(&names));
            if let Some(program) = found.first_usable(CompilerKind::Spirv, candidates.collect()) {
                found.tools.insert(tool, program);
            }
        }
        // Windows has no pinned SPIRV-Tools, and without a validator nothing could be compiled.
        let inside_slang = Package::slang().folder_in(&found.root).join(SLANG_GLSLANG_DLL);
        if !found.tools.contains_key(&Tool::SpirvVal) && inside_slang.is_file() {
            let candidates = vec![(inside_slang, Origin::Pinned)];
            let validator = found.first_usable(CompilerKind::Spirv, candidates);
            found.tools.extend(validator.map(|program| (Tool::SpirvVal, program)));
        }
        Ok(found)
    }

    /// Sorted by kind, the plain name first and then other versions from the oldest. Precompiled SPIR-V has no entry,
    /// and a compiler that is used on request has one only if `--compiler` gave it.
    pub fn compilers(&self) -> &[InstalledCompiler] {
        &self.compilers
    }

    /// The names of all that were found, with those that are used on request.
    pub fn compiler_names(&self) -> impl Iterator<Item = &str> {
        self.compilers.iter().map(|it| it.name.as_str()).chain(self.on_request.iter().map(|it| it.name.as_str()))
    }

    /// The compiler called `name`. The error says how to install it.
    pub fn compiler(&self, name: &str) -> Result<&InstalledCompiler> {
        let (name, kind) = compiler_name(name).map_err(anyhow::Error::msg)?;
        if let Some(compiler) = self.compilers.iter().find(|compiler| compiler.name == name) {
            return Ok(compiler);
        }
        let Some(OnRequest { candidate, identified, .. }) = self.on_request.iter().find(|it| it.name == name) else {
            bail!("{name} was not found: {}pass --compiler {name}=PATH", kind.compiler().how_to_install(&name));
        };
        let identify = || {
            let program = self.identifier.identify(kind, candidate.0.clone(), candidate.1);
            program.map(|program| InstalledCompiler { name, kind, program }).map_err(|error| format!("{error:#}"))
        };
        identified.get_or_init(identify).as_ref().map_err(|error| anyhow!("{error}"))
    }

    /// A copy of this toolchain in which `compiler` replaces the default one of its kind.
    pub fn preferring(&self, compiler: InstalledCompiler) -> Self {
        let (mut changed, name) = (self.clone(), compiler.kind.to_string());
        changed.compilers.retain(|other| other.name != name);
        let place = changed.compilers.partition_point(|other| other.kind < compiler.kind);
        changed.compilers.insert(place, InstalledCompiler { name, ..compiler });
        changed
    }

    /// The error says how to install a missing tool.
    pub fn tool(&self, tool: Tool) -> Result<&Program> {
        let cure = match tool {
            Tool::SpirvVal if Platform::HERE == Platform::Windows => "run `chromacheck setup`, set VULKAN_SDK",
            _ => Platform::HERE.tools_advice(),
        };
        self.tools.get(&tool).ok_or_else(|| anyhow!("{tool} was not found: {cure} or put it on PATH"))
    }

    /// Where `setup` installs.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// The pinned loader's library.
    pub fn vulkan_loader(&self) -> Option<PathBuf> {
        self.pinned("lib/libvulkan.so.1")
    }

    /// For `VK_ADD_LAYER_PATH`. The manifest finds its library by itself.
    pub fn layer_folder(&self) -> Option<PathBuf> {
        self.pinned("share/vulkan/explicit_layer.d")
    }

    /// A file or folder in the prefix of the pinned Vulkan tools, such as `include`.
    pub fn pinned(&self, relative: &str) -> Option<PathBuf> {
        Some(self.vulkan.join(relative)).filter(|path| path.exists())
    }

    /// The names and manifests of the drivers that `setup` installed.
    pub fn software_drivers(&self) -> Vec<(String, PathBuf)> {
        let lavapipes = [("lavapipe".to_owned(), self.vulkan.clone())].into_iter().chain(self.extras("lavapipe"));
        let swiftshader = Package::swiftshader().folder_in(&self.root).join("vk_swiftshader_icd.json");
        lavapipes
            .filter_map(|(name, prefix)| {
                Some((name, fs::read_dir(prefix.join("share/vulkan/icd.d")).ok()?.next()?.ok()?.path()))
            })
            .chain(swiftshader.is_file().then(|| ("swiftshader".to_owned(), swiftshader)))
            .collect()
    }

    /// The manifest of `lavapipe`, `lavapipe@VERSION` or `swiftshader`. The error says how to install it.
    pub fn software_driver(&self, name: &str) -> Result<PathBuf> {
        let name = name.to_ascii_lowercase();
        match self.software_drivers().into_iter().find(|(installed, _)| *installed == name) {
            Some((_, manifest)) => Ok(manifest),
            None if Platform::HERE != Platform::Linux => {
                bail!("`setup` has no {name} for this platform: {}", Platform::HERE.lavapipe_advice())
            }
            None if name == "lavapipe" => bail!("lavapipe is not installed: run `chromacheck setup`"),
            None if name == "swiftshader" || name.starts_with("lavapipe@") => {
                bail!("{name} is not installed: run `chromacheck setup {name}`")
            }
            None => bail!(unknown("driver", &name, ["lavapipe", "lavapipe@VERSION", "swiftshader"])),
        }
    }

    /// Mesa's hardware drivers. The error says how to install them.
    pub fn mesa(&self) -> Result<Mesa> {
        Mesa::in_folder(Package::mesa().folder_in(&self.root))
    }

    fn compiler_candidates(&self) -> Vec<(String, CompilerKind, Vec<Candidate>)> {
        let mut all = Vec::new();
        for &kind in CompilerKind::ALL.iter().filter(|&&kind| kind != CompilerKind::Spirv) {
            let (names, pinned) = (kind.compiler().file_names(), kind.compiler().pinned(&self.root));
            let own = kind.compiler().is_known_by_name().then(|| users_own(&names)).into_iter().flatten();
            let mut candidates: Vec<Candidate> = pinned.into_iter().chain(own).collect();
            candidates.sort_by_key(|(_, origin)| *origin == Origin::ThirdParty);
            all.push((kind.to_string(), kind, candidates));
            for (name, folder) in self.extras(kind.name()) {
                all.push((name, kind, Vec::from_iter(found_at(&folder, &names, Origin::Extra))));
            }
        }
        all
    }

    fn first_usable(&mut self, kind: CompilerKind, found: Vec<Candidate>) -> Option<Program> {
        found.into_iter().find_map(|(path, origin)| {
            self.identifier.identify(kind, path, origin).map_err(|error| self.problems.push(format!("{error:#}"))).ok()
        })
    }

    /// The names and folders of the versions that `setup NAME@VERSION` installed.
    fn extras(&self, name: &str) -> Vec<(String, PathBuf)> {
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let named = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())));
        named.filter(|(folder, _)| folder.split_once('@').is_some_and(|(stem, _)| stem == name)).sorted().collect()
    }
}

type Candidate = (PathBuf, Origin);

fn users_own(names: &[String]) -> impl Iterator<Item = Candidate> + use<> {
    let sdk = std::env::var_os("VULKAN_SDK").and_then(|path| std::path::absolute(path).ok());
    let on_path = names.iter().find_map(|name| which::which(name).ok()).map(|path| (path, Origin::Path));
    sdk.and_then(|sdk| found_at(&sdk, names, Origin::VulkanSdk)).into_iter().chain(on_path)
}
