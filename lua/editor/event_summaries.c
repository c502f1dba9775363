#include "lua/editor/event_summaries.h"

/// A switch, so that the compiler names any type that has no summary.
const char *event_summary(rbl_event_type type) {
    switch (type) {
    case RBL_EVENT_HIT: return "A blow reached a part or a voxel grid.";
    case RBL_EVENT_CRACK: return "A blow or heat cracked a part, and left it standing.";
    case RBL_EVENT_FRACTURE: return "A part broke.";
    case RBL_EVENT_DETACH:
        return "Parts lost their support, or split from a body, and became a body of their own.";
    case RBL_EVENT_IMPACT: return "Something loose struck something else at over 3 m/s.";
    case RBL_EVENT_OUT_OF_BOUNDS: return "A loose part or a voxel fragment left the world.";
    case RBL_EVENT_CARVE: return "Something was cut out of a part or a voxel grid.";
    case RBL_EVENT_OVERLOAD: return "A bond failed under load.";
    case RBL_EVENT_SNAP: return "A link of a lattice parted.";
    case RBL_EVENT_ISLAND: return "Voxels lost their support.";
    case RBL_EVENT_BURST: return "A voxel fragment landed or was struck, and burst.";
    case RBL_EVENT_DENT: return "A blow left a dent of 0.1 mm or more.";
    case RBL_EVENT_HOLE: return "A bullet went into a part, or a blade into a hollow one.";
    case RBL_EVENT_RICOCHET: return "A bullet glanced off.";
    case RBL_EVENT_DEBRIS: return "Something threw off bits that are too small to be chunks.";
    case RBL_EVENT_SPALL: return "A disc of a part's coat came off.";
    case RBL_EVENT_STAGE: return "A layered part became marked, breached or broken.";
    case RBL_EVENT_EXPOSE: return "Reinforcing bars came to light.";
    case RBL_EVENT_DISASSEMBLE_PROGRESS:
        return "A tool started to undo a joint, or got another tenth of the way.";
    case RBL_EVENT_DISASSEMBLE_REFUSED: return "A tool cannot start on a joint, or cannot go on.";
    case RBL_EVENT_UNJOIN: return "A blow parted a joint.";
    case RBL_EVENT_CONSTRAINT_BREAK: return "A constraint was overloaded, or lost what held one of its ends.";
    case RBL_EVENT_IGNITE: return "A part, a jet or a pool caught fire.";
    case RBL_EVENT_EXTINGUISH: return "A fire was put out, or went out, before its fuel was spent.";
    case RBL_EVENT_BURNOUT: return "A part burnt to ashes, or a pool burnt away.";
    case RBL_EVENT_MELT: return "A part began to melt, or another tenth of it melted.";
    case RBL_EVENT_DRIP: return "Another twentieth of a part melted and dripped off.";
    case RBL_EVENT_LEAK: return "A container began to lose its contents.";
    case RBL_EVENT_EXPLODE: return "A part blew up.";
    case RBL_EVENT_SETTLE: return "An object sank into soft ground, or stopped sinking.";
    }
    return "";
}
