(class_declaration ["class" "actor"] name: (_) @name body: (_) @body) @definition.class
(class_declaration "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration "extension" name: (_) @name body: (_) @body) @definition.extension
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
(class_declaration (inheritance_specifier) @base) @definition
(protocol_declaration (inheritance_specifier) @base) @definition
(typealias_declaration (type_identifier) @name "=" . (_) @type) @definition.type
(enum_entry (simple_identifier) @name) @definition.variant

(function_declaration "func" . _ @name body: (_) @body) @definition.function
(function_declaration [(user_type) (optional_type)] @type) @definition
(protocol_function_declaration "func" . _ @name) @definition.method @abstract
(protocol_function_declaration [(user_type) (optional_type)] @type) @definition
(init_declaration "init" @name body: (_)? @body) @definition.constructor
(deinit_declaration "deinit" @name body: (_) @body) @definition.method

(property_declaration name: (pattern . (simple_identifier) @name) (computed_property) @body) @definition.property
(property_declaration name: (pattern [(simple_identifier) @name (pattern (simple_identifier) @name)])) @definition.variable
(property_declaration (type_annotation (_) @type .)) @definition
(property_declaration value: (_) @value) @definition
(protocol_property_declaration (pattern (simple_identifier) @name) (type_annotation (_) @type .)) @definition.property
(source_file (_ (modifiers (visibility_modifier) @private (#any-of? @private "private" "fileprivate"))) @definition)

(parameter (simple_identifier) @name . ":" (_) @type .) @parameter
(parameter . (simple_identifier) @label (#not-eq? @label "_")) @parameter
(parameter "..." @rest) @parameter
((parameter) @parameter . "=" @optional)

[(lambda_literal) (for_statement) (if_statement) (while_statement) (switch_entry) (do_statement)
 (computed_setter) (willset_didset_block) (subscript_declaration)] @scope
(lambda_parameter . (simple_identifier) @local)
(for_statement (pattern [(simple_identifier) @local (pattern (simple_identifier) @local)]))
(switch_pattern (pattern (pattern (simple_identifier) @local)))
(catch_block (pattern (simple_identifier) @local))
; `if let name = value` and `guard let`: the name is bound once the value has been read.
(_ (value_binding_pattern) . (simple_identifier) @name . "=" . (_) @value @local)

(call_expression . (simple_identifier) @name (call_suffix) @_suffix (#not-match? @_suffix "^\\[")) @reference.call
(call_expression
  . (navigation_expression (navigation_suffix (simple_identifier) @name))
  (call_suffix) @_suffix (#not-match? @_suffix "^\\[")) @reference.call
(constructor_expression (user_type . (type_identifier) @name)) @reference.call
; A call without a name still owns its arguments.
[(call_expression) (constructor_expression) (attribute) (macro_invocation)] @reference.other
(value_argument value: (_) @value) @argument
(value_argument name: (_) @label) @argument
(call_suffix (simple_identifier) @label . ":" . (lambda_literal) @argument)
(call_suffix (lambda_literal) @argument @trailing)
(constructor_suffix (lambda_literal) @argument @trailing)
