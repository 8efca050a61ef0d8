(preproc_include path: (string_literal) @module) @import

(class_implementation . (identifier) @name) @definition.class
(class_interface . (identifier) @name superclass: (_) @base) @definition.class
(protocol_declaration . (identifier) @name) @definition.interface
(protocol_declaration (method_declaration (identifier) @name) @definition.method @abstract)
(method_definition (identifier) @name (compound_statement) @body) @definition.method
(method_definition . (method_type (type_name) @type)) @definition

(function_definition
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator (function_declarator declarator: (identifier) @name))]
  body: (_) @body) @definition.function
(function_definition (storage_class_specifier) @private (#eq? @private "static")) @definition

[(compound_statement) (block_literal) (for_statement)] @scope
(method_parameter (method_type (type_name) @type)? (identifier) @name) @local
(parameter_declaration type: (_) @type declarator: [(identifier) @name (pointer_declarator (identifier) @name)]) @local
(compound_statement (declaration type: (_) @type declarator: [
  (identifier) @name
  (pointer_declarator (identifier) @name)
  (init_declarator declarator: [(identifier) @name (pointer_declarator (identifier) @name)])]) @local)
(parenthesized_declarator [(pointer_declarator (identifier) @local) (block_pointer_declarator (identifier) @local)])

(message_expression receiver: (_) @receiver method: (identifier) @name) @reference.call
(call_expression function: (identifier) @name) @reference.call
