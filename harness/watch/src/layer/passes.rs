//! Render passes, framebuffers and dynamic rendering, as the steps that they take.

use std::collections::VecDeque;

use super::area::Area;
use super::images::{Images, View};
use super::steps::{Operand, Step};
use super::table::{Shared, Table};
use super::vk::{self, Handle};

struct Attachment {
    load: i32,
    store: i32,
    final_layout: i32,
}

pub struct RenderPass {
    attachments: Vec<Attachment>,
    /// The indices of each subpass's colour attachments, and of those that they are resolved to.
    subpasses: Vec<[Vec<u32>; 2]>,
}

macro_rules! render_passes {
    ($($name:ident),*) => {$(
        impl From<&vk::$name> for RenderPass {
            fn from(info: &vk::$name) -> Self {
                let attachments = info.attachments().iter();
                let subpasses = info.subpasses().iter().map(|it| [it.colours(), it.resolves()]);
                Self {
                    attachments: attachments
                        .map(|it| Attachment { load: it.load_op, store: it.store_op, final_layout: it.final_layout })
                        .collect(),
                    subpasses: subpasses
                        .map(|both| both.map(|all| all.iter().map(|it| it.attachment).collect()))
                        .collect(),
                }
            }
        }
    )*};
}

render_passes!(RenderPassCreateInfo, RenderPassCreateInfo2);

/// The steps of one instance of a render pass: those of its beginning, of each move to the next subpass, and of its end.
pub type Instance = VecDeque<Vec<Step>>;

#[derive(Default)]
pub struct Passes {
    pub render_passes: Table<RenderPass>,
    pub framebuffers: Table<Vec<Option<Shared<View>>>>,
}

fn is_lost_at_load(load: i32) -> bool {
    matches!(load, vk::load::CLEAR | vk::load::DONT_CARE)
}

impl Passes {
    pub fn create_framebuffer(&mut self, info: &vk::FramebufferCreateInfo, handle: Handle, images: &Images) {
        let count = if info.flags & vk::framebuffer_flag::IMAGELESS == 0 { info.attachment_count } else { 0 };
        // SAFETY: that is its length wherever it is not ignored.
        let views = unsafe { info.p_attachments.slice(count) };
        self.framebuffers.insert(handle, views.iter().map(|view| images.views.get(*view)).collect());
    }

    pub fn instance(&self, info: &vk::RenderPassBeginInfo, images: &Images) -> Option<Instance> {
        let (pass, area) = (self.render_passes.get(info.render_pass)?, Area::from(&info.render_area));
        let mut views = self.framebuffers.get(info.framebuffer)?.to_vec();
        let given = info.p_next.find::<vk::RenderPassAttachmentBeginInfo>().map_or(&[][..], |it| it.views());
        views.extend(given.iter().map(|view| images.views.get(*view)));
        let operand = |index: u32| Operand::of_view(views.get(index as usize)?.as_ref()?, None);
        let attachments = || (0..).zip(&pass.attachments).filter_map(|(index, it)| Some((operand(index)?, it)));

        let lost = attachments().filter(|(_, it)| is_lost_at_load(it.load));
        let mut steps = Vec::from_iter(lost.map(|(operand, _)| Step::Overwrite(operand, area)));
        let mut instance = Instance::new();
        for [colours, resolves] in &pass.subpasses {
            steps.push(Step::Targets(colours.iter().filter_map(|&it| operand(it)).collect(), area));
            instance.push_back(steps);
            let resolve = |(&from, &to)| Some(Step::Transfer { from: operand(from)?, to: operand(to)?, area });
            steps = colours.iter().zip(resolves).filter_map(resolve).collect();
        }
        for (operand, attachment) in attachments() {
            steps.extend((attachment.store == vk::store::DONT_CARE).then(|| Step::Overwrite(operand.clone(), area)));
            steps.push(Step::Leave(Operand { layout: Some(attachment.final_layout), ..operand }));
        }
        instance.push_back(steps);
        Some(instance)
    }
}

pub fn rendering(info: &vk::RenderingInfo, images: &Images) -> Instance {
    use vk::rendering_flag::{RESUMING, SUSPENDING};
    let (area, is_suspending) = (Area::from(&info.render_area), info.flags & SUSPENDING != 0);
    let operand = |view, layout| Operand::of_view(&*images.views.get(view)?, Some(layout));
    let (mut beginning, mut targets, mut end) = (Vec::new(), Vec::new(), vec![Step::Suspend(is_suspending)]);
    for colour in info.colours() {
        let Some(target) = operand(colour.image_view, colour.image_layout) else { continue };
        if is_lost_at_load(colour.load_op) && info.flags & RESUMING == 0 {
            beginning.push(Step::Overwrite(target.clone(), area));
        }
        if !is_suspending {
            let resolved = operand(colour.resolve_image_view, colour.resolve_image_layout);
            let resolved = resolved.filter(|_| colour.resolve_mode != 0);
            end.extend(resolved.map(|to| Step::Transfer { from: target.clone(), to, area }));
            end.extend((colour.store_op == vk::store::DONT_CARE).then(|| Step::Overwrite(target.clone(), area)));
        }
        targets.push(target);
    }
    beginning.push(Step::Targets(targets, area));
    [beginning, end].into()
}
