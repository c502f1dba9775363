/// Things done to a whole object. When one returns, health, bonds and support are up to date.
#pragma once

#include "rubble/query.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    rbl_object_id target;
    rbl_vec3 velocity; ///< m/s in world space, of the centre of mass of each body that it makes.
    rbl_vec3 spin;     ///< Radians a second in world space, about that centre.
} rbl_release_def;

rbl_release_def rbl_release_def_default(void);

/// Ungrounds an object's parts, so that all that stood falls.
bool rbl_world_release(rbl_world *world, const rbl_release_def *def, rbl_error *error);

typedef struct {
    rbl_object_id target;
    rbl_pose pose;                   ///< Where its frame is to be. See rbl_object_info.
    bool has_position, has_rotation; ///< What is not given stays as it is.
} rbl_move_def;

rbl_move_def rbl_move_def_default(void);

/// Places an object. Its parts keep their places relative to each other, and the loose ones arrive at rest.
bool rbl_world_move(rbl_world *world, const rbl_move_def *def, rbl_error *error);

typedef struct {
    rbl_object_id target;
    rbl_vec3 velocity; ///< m/s in world space, of its frame.
    rbl_vec3 spin;     ///< Radians a second in world space, about the origin of its frame.
    double duration;   ///< Seconds. 0, the default, is until the next drive.
} rbl_drive_def;

rbl_drive_def rbl_drive_def_default(void);

/// Has an object's attached parts move so, whatever is in their way. They push, carry and crush what is
/// loose, and break or tear loose what is not. With no velocity and no spin it stops them.
bool rbl_world_drive(rbl_world *world, const rbl_drive_def *def, rbl_error *error);

/// Each says whether the call of the same name would take these values, whatever the target.
bool rbl_release_def_check(const rbl_release_def *def, rbl_error *error);
bool rbl_move_def_check(const rbl_move_def *def, rbl_error *error);
bool rbl_drive_def_check(const rbl_drive_def *def, rbl_error *error);

enum { RBL_REMOVED_OBJECTS_KEPT = 1024 };

/// Takes away an object's parts, whose mass counts as lost, and its debris.
///
/// An object that was made before the first step can be restored at any time. One that was made later, such
/// as a projectile, is forgotten at the first step after RBL_REMOVED_OBJECTS_KEPT more of those have been
/// removed, so that memory levels off. Its id is then an error, and its parts are discarded as a restore's
/// pieces are.
bool rbl_world_remove(rbl_world *world, rbl_object_id target, rbl_error *error);

/// Puts an object back as it was built, with the same ids and paths, and takes away its debris. What it had
/// lost no longer counts as lost. The pieces that were cut from its parts since it was built are discarded.
bool rbl_world_restore(rbl_world *world, rbl_object_id target, rbl_error *error);

/// A discarded piece answers with its last values until the second step after that. Then its generation
/// goes up, and a new piece may get its id. So to keep the id of a piece across a restore, keep this with it.
uint32_t rbl_world_part_generation(const rbl_world *world, rbl_part_id id);

/// The id itself while it has that generation. Else that of a part which is always gone, and is safe to use.
rbl_part_id rbl_world_part_of_generation(const rbl_world *world, rbl_part_id id, uint32_t generation);

/// The discarded pieces whose generation the next step will raise. Valid until the world next changes.
rbl_part_list rbl_world_expiring_parts(const rbl_world *world);

/// The one object that has a name. Null, with an error, if there are none or several.
rbl_object_id rbl_world_find_object(const rbl_world *world, const char *name, rbl_error *error);

typedef struct {
    rbl_pose pose; ///< Of its frame: that of its attached parts if it has any, else of its heaviest body.
    uint32_t parts_added; ///< Not counting the pieces of those.
} rbl_object_info;

/// All zeros for an id that is not an object's.
rbl_object_info rbl_world_object(const rbl_world *world, rbl_object_id id);

#ifdef __cplusplus
}
#endif
