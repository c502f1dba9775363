/// Descriptions of the fields of events and actions, from which a host can write and read any of them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    RBL_FIELD_PART,     ///< rbl_part_id. Leave out a null one, here and for the next two.
    RBL_FIELD_OBJECT,   ///< rbl_object_id
    RBL_FIELD_MATERIAL, ///< rbl_material_id
    RBL_FIELD_CHOICE,   ///< An enum: the index in `choices`.
    RBL_FIELD_FLAG,     ///< uint32_t, 0 or 1.
    RBL_FIELD_BOOL,     ///< bool
    RBL_FIELD_COUNT,    ///< uint32_t
    RBL_FIELD_NUMBER,   ///< float
    RBL_FIELD_DOUBLE,   ///< double. Leave out an infinite one.
    RBL_FIELD_VECTOR,   ///< rbl_vec3
    RBL_FIELD_ROTATION, ///< rbl_quat
    RBL_FIELD_INDICES,  ///< int32_t[3]
    RBL_FIELD_SWITCH,   ///< uint8_t: false, true, or 2 for the call to decide. Leave out a 2.
} rbl_field_type;

/// A list of them ends with a NULL name.
typedef struct {
    const char *name;
    rbl_field_type type;
    size_t offset;
    bool is_optional; ///< A count that is left out when it is 0.
    const char *const *choices;
    size_t flag_offset;  ///< If not 0, that of a bool which says whether the field is given.
    bool is_required;    ///< An action makes no sense without it.
    bool is_positive;    ///< The core takes 0 for "none" or "the usual", and a scene leaves the field out
                         ///< instead.
    bool is_angular;     ///< In radians, which a scene gives as degrees.
    const char *summary; ///< For editors. NULL if a scene does not give the field as it stands.
} rbl_field;

static inline bool rbl_field_is_id(const rbl_field *field) { return field->type <= RBL_FIELD_MATERIAL; }
