(package (full_ident) @package)
(message (message_name) @name (message_body) @body) @definition.message
(enum (enum_name) @name (enum_body) @body) @definition.enum
(service (service_name) @name) @definition.service
(rpc (rpc_name) @name) @definition.rpc
[(field (identifier) @name) (map_field (identifier) @name) (oneof_field (identifier) @name)] @definition.field
(enum_field (identifier) @name) @definition.variant
