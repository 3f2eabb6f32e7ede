//! Turns submitted draws into uses. A use is written once, with its first values; its last values are kept up to date.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::commands::{BoundSet, Draw};
use super::driver::Driver;
use super::journal::{Journal, Slot};
use super::json::{Json, hex, object};
use super::snapshot::{BoundImage, Reader, Snapshot, snapshots};

const MOST_USES: usize = 1000;

struct Use {
    latest_values: Json,
    slot: Slot,
}

pub struct Recorder {
    pub journal: Journal,
    ids: HashMap<u64, usize>,
    uses: Vec<Use>,
    modules: HashSet<u64>,
    is_device_described: bool,
}

impl Recorder {
    pub fn new(journal: Journal) -> Self {
        Self { journal, ids: HashMap::new(), uses: Vec::new(), modules: HashSet::new(), is_device_described: false }
    }

    pub fn describe_device(&mut self, driver: &Driver) {
        if !std::mem::replace(&mut self.is_device_described, true) {
            driver.describe().into_iter().for_each(|it| self.journal.append(object! { device: it }));
            self.journal.append(
                object! { features: object! { sampler_ycbcr_conversion: driver.abilities.has_conversion_feature } },
            );
        }
    }

    /// Gives the use of each draw, which is that of its last stage with a video.
    pub fn submit(&mut self, draws: &[Draw], reader: Reader) -> Vec<Option<usize>> {
        let (mut latest, mut ids) = (BTreeMap::new(), vec![None; draws.len()]);
        for (draw, own_id) in draws.iter().zip(&mut ids) {
            let mut programs = draw.bindings.programs.iter().map(|(_, program)| program.as_ref());
            let is_followed =
                programs.all(|it| it.is_some_and(|it| it.stages.iter().all(|stage| stage.module.is_some())));
            for snapshot in snapshots(draw, reader) {
                let videos = snapshot.videos(&mut self.journal);
                if let Some(id) = self.id_of(snapshot, &videos) {
                    latest.insert(id, (snapshot, videos));
                    *own_id = Some(id);
                }
            }
            if !is_followed && may_have_video(draw, reader) {
                self.journal.gap(
                    "a draw with a video bound and no SPIR-V: its shaders came as binaries or identifiers, or from a \
                     deferred operation",
                );
            } else if self.uses.is_empty() && snapshots(draw, reader).next().is_some() && may_have_video(draw, reader) {
                self.journal.milestone("bound");
            }
        }
        for (id, (snapshot, videos)) in latest {
            let (values, known) = (snapshot.values(id, &videos, None), &mut self.uses[id]);
            if values != known.latest_values {
                self.journal.replace(&mut known.slot, &object! { last_values: values });
                known.latest_values = values;
            }
        }
        ids
    }

    /// What the stage that is this use has now.
    pub fn values_of(&mut self, stages: &[Snapshot], id: usize) -> Option<Json> {
        stages.iter().find_map(|stage| {
            let videos = stage.videos(&mut self.journal);
            (self.ids.get(&stage.identity(&videos)) == Some(&id)).then(|| stage.values(id, &videos, stage.vertices()))
        })
    }

    fn add_module(&mut self, snapshot: Snapshot) {
        if self.modules.insert(snapshot.module.identity) {
            let code = hex(snapshot.module.code.iter().copied().map(Some));
            self.journal.append(object! { module: object! { id: snapshot.module_id(), code: code } });
        }
    }

    fn id_of(&mut self, snapshot: Snapshot, videos: &[BoundImage]) -> Option<usize> {
        let identity = (!videos.is_empty()).then(|| snapshot.identity(videos))?;
        let id = self.uses.len();
        if let Some(&known) = self.ids.get(&identity) {
            return Some(known);
        } else if id == MOST_USES {
            self.journal.gap("the uses after the first 1000 on one device");
            return None;
        }
        self.describe_device(snapshot.reader.driver);
        self.add_module(snapshot);
        self.journal.append(object! { use: snapshot.describe(id, videos) });
        if let Some(it) = snapshot.vertex_stage() {
            self.add_module(it);
            let shader = object! { id: id, module: it.module_id(), entry: it.stage.entry, constants: it.constants() };
            self.journal.append(object! { vertex_shader: shader });
        }
        self.journal.append(object! { first_values: snapshot.values(id, videos, snapshot.vertices()) });
        self.ids.insert(identity, id);
        self.uses.push(Use { latest_values: snapshot.values(id, videos, None), slot: Slot::default() });
        Some(id)
    }
}

fn may_have_video(draw: &Draw, reader: Reader) -> bool {
    draw.bindings.sets.iter().flatten().any(|bound| match bound {
        BoundSet::Allocated { set, .. } => set.borrow().has_held_video,
        BoundSet::Pushed(set) => set.has_held_video,
        BoundSet::InBuffer { .. } => reader.descriptor_buffers.has_video,
    })
}
