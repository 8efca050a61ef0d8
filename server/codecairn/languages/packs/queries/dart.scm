(import_specification (configurable_uri . (uri) @module) "as" . (identifier) @alias) @import
((import_specification (configurable_uri . (uri) @module @all)) @import
  (#not-match? @import "\\s(as|show)\\s"))
((import_specification (configurable_uri . (uri) @module) (combinator "show" (identifier) @name)) @import
  (#not-match? @import "\\sas\\s"))
(library_export (configurable_uri . (uri) @module @all @exported)) @import
(part_directive (uri) @module @all @exported) @import
(part_of_directive (uri) @module @all) @import

(class_definition name: (_) @name body: (_) @body) @definition.class
(class_definition [
  (superclass (type_identifier) @base)
  (superclass (mixins (type_identifier) @base))
  (interfaces (type_identifier) @base)]) @definition
(mixin_declaration (identifier) @name (class_body) @body) @definition.trait
(mixin_declaration (type_identifier) @base) @definition
(extension_declaration class: (type_identifier) @name body: (_) @body) @definition.extension
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_constant name: (_) @name) @definition.variant
(type_alias . (type_identifier) @name) @definition.type

(program (function_signature (type_identifier)? @type name: (_) @name) @definition.function . (function_body) @body)
(program (getter_signature (type_identifier)? @type name: (_) @name) @definition.property . (function_body) @body)
(lambda_expression (function_signature name: (_) @name) (function_body) @body) @definition.function
(declaration (function_signature (type_identifier)? @type name: (_) @name)) @definition.method @abstract
(method_signature (function_signature (type_identifier)? @type name: (_) @name)) @definition.method
(method_signature (operator_signature "operator" . _ @name)) @definition.method
(method_signature [(getter_signature (type_identifier)? @type name: (_) @name) (setter_signature name: (_) @name)]) @definition.property
(declaration (getter_signature (type_identifier)? @type name: (_) @name)) @definition.property
; A named constructor is used as a static method is.
(_ [(constructor_signature . (identifier) @type . (identifier) @name)
    (constant_constructor_signature (identifier) @type . (identifier) @name)
    (factory_constructor_signature . (identifier) @type . (identifier) @name)]) @definition.method
(_ [(constructor_signature . (identifier) @name . (formal_parameter_list))
    (constant_constructor_signature (const_builtin) . (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature . (identifier) @name . (formal_parameter_list))]) @definition.constructor
((method_signature) @definition . (function_body) @body)

[(initialized_identifier . (identifier) @name . (_)? @value)
 (static_final_declaration . (identifier) @name . (_) @value)
 (initialized_variable_definition (type_identifier)? @type name: (_) @name . (_)? @value)] @definition.variable
(declaration (type_identifier) @type (_ [(initialized_identifier) (static_final_declaration)] @definition))

[(block) (function_expression) (for_statement) (for_element) (try_statement)] @scope
(formal_parameter (type_identifier)? @type (identifier) @name) @local
(for_loop_parts (type_identifier)? @type name: (_) @name) @local
(catch_parameters (identifier) @local)

((identifier) @name . (selector (argument_part)) @reference.call)
((selector (_ (identifier) @name)) . (selector (argument_part)) @reference.call)
((unconditional_assignable_selector (identifier) @name) . (selector (argument_part)) @reference.call)
(cascade_section (cascade_selector (identifier) @name) . (argument_part)) @reference.call
(new_expression [(type_identifier) (identifier)] @name . (arguments)) @reference.call
(const_object_expression [(type_identifier) (identifier)] @name . (arguments)) @reference.call
[(argument . (identifier) @reference.value .) (named_argument (label) . (identifier) @reference.value .)]
