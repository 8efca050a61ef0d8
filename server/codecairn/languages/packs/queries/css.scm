(class_selector (class_name) @name) @definition.selector
(id_selector (id_name) @name) @definition.selector
(keyframes_statement (keyframes_name) @name (keyframe_block_list) @body) @definition.keyframes
((declaration (property_name) @name) @definition.variable (#match? @name "^--"))
