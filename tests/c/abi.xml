<abi-corpus version='2.1'>
  <elf-variable-symbols>
    <elf-symbol name='abi_DUEQ_ABORTED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_BEHIND' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_BURY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_BUSY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_CLOSED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_DEAD' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_DELAYED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_DENIED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_DIED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_DONE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_DRAIN_ALL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_DUPLICATE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_EMPTY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_EVEN_RETRYING' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_EXHAUSTED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_FOREVER' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_FORKED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_FULL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_INTERNAL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_INVALID' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_IN_DOUBT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_LEASED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_LEASE_LOST' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_MAX_BATCH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_MAX_BODY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_MAX_KEY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_MAX_NAME' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_MAX_PRIORITY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_MAX_REASON' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_MAX_RETRY_WAITS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_NOT_FOUND' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_NO_MEMORY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_OK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_ONLY_LATER' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_ORDER_ID_SIZE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_OVERRAN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_READY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_REPLACE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_RETRY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_RING_SPSC' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_SCHEMA' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_SEQUENCE_KEY_SIZE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_STORE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_STORE_MIGRATE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_STORE_OPTIMISTIC' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_STORE_RELAXED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_TOO_LARGE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_TOO_LATE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_UNAVAILABLE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_UNLIMITED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_DUEQ_UNSUPPORTED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dequeue' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ack_in' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ack_many' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_fd' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_next' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_order' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_reschedule' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_reschedule_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_send' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_sequence' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_async_stop' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_bury' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_classic_dequeue' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_classic_enqueue' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_defer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_add' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_drain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_fd' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_len' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_peek' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_reschedule' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_take' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delay_work' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_delete' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_entry_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_extend' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_fail' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_feed_defer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_feed_end' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_feed_fd' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_feed_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_feed_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_feed_next' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_feed_stop' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_last_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_message_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_order_split' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_orders_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_orders_next' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_orders_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_find' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_limit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_list' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_pause' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_purge' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_redrive' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_resume' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queue_work' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_queues_work' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_receive' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_receive_many' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_redrive' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_repeat_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_reschedule' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_reschedule_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_retry' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ring_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ring_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ring_len' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ring_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ring_pop' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ring_pop_many' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ring_push' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_ring_push_many' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_schedule' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_send' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_send_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_send_many' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_send_with' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_sequence_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_sequence_next' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_sequence_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_sql_dequeue' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_sql_enqueue' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_status_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_store_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_store_join_odbc' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_store_join_sqlite' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_store_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_unschedule' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_workers_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_workers_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_dueq_workers_stop' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_enqueue' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='&lt;stdin&gt;' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='192' id='6653bb13'>
      <subrange length='24' type-id='f0981eeb' id='fdd3342b'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='16' id='49f79167'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='264' id='12da2087'>
      <subrange length='33' type-id='f0981eeb' id='6a5934df'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='40' id='4a08da88'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='56' id='4e02d0a6'>
      <subrange length='7' type-id='f0981eeb' id='16fc326e'/>
    </array-type-def>
    <enum-decl name='type_DUEQ_ABORTED' id='afcbfe5c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_ABORTED' value='-32'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_BEHIND' id='056aa385'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_BEHIND' value='5'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_BURY' id='bd7028c9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_BURY' value='2'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_BUSY' id='c1726dac'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_BUSY' value='-8'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_CLOSED' id='d260bee9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_CLOSED' value='-3'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_DEAD' id='a68a2413'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_DEAD' value='4'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_DELAYED' id='8e2a3d0d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_DELAYED' value='2'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_DENIED' id='86e07582'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_DENIED' value='-28'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_DIED' id='302740bb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_DIED' value='-10'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_DONE' id='35ae8bc5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_DONE' value='0'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_DRAIN_ALL' id='681fa84d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_DRAIN_ALL' value='1'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_DUPLICATE' id='6230a6da'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_DUPLICATE' value='-5'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_EMPTY' id='efca0bf2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_EMPTY' value='-1'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_EVEN_RETRYING' id='4d7e2854'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_EVEN_RETRYING' value='2'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_EXHAUSTED' id='9d2bc190'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_EXHAUSTED' value='-22'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_FOREVER' id='66786cec'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_FOREVER' value='-1'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_FORKED' id='262ecc7c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_FORKED' value='-30'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_FULL' id='629bd540'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_FULL' value='-2'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_INTERNAL' id='908c105c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_INTERNAL' value='-31'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_INVALID' id='bacd618c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_INVALID' value='-20'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_IN_DOUBT' id='5c61b8ab'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_IN_DOUBT' value='-27'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_LEASED' id='fee82beb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_LEASED' value='3'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_LEASE_LOST' id='5ea5c69c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_LEASE_LOST' value='-7'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_MAX_BATCH' id='1c252f22'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_MAX_BATCH' value='256'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_MAX_BODY' id='7d6bafea'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_MAX_BODY' value='8388608'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_MAX_KEY' id='13e937cd'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_MAX_KEY' value='255'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_MAX_NAME' id='6c477375'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_MAX_NAME' value='128'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_MAX_PRIORITY' id='17ba0d5a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_MAX_PRIORITY' value='3'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_MAX_REASON' id='32d1ce92'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_MAX_REASON' value='4096'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_MAX_RETRY_WAITS' id='fa3ebbe5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_MAX_RETRY_WAITS' value='256'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_NOT_FOUND' id='eec7b645'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_NOT_FOUND' value='-4'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_NO_MEMORY' id='9445d99c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_NO_MEMORY' value='-23'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_OK' id='ea88f60b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_OK' value='0'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_ONLY_LATER' id='4052e3ce'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_ONLY_LATER' value='1'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_ORDER_ID_SIZE' id='fb136193'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_ORDER_ID_SIZE' value='24'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_OVERRAN' id='07243500'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_OVERRAN' value='-9'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_READY' id='05357ca0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_READY' value='1'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_REPLACE' id='02684477'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_REPLACE' value='1'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_RETRY' id='e36c6d85'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_RETRY' value='1'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_RING_SPSC' id='e304fd51'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_RING_SPSC' value='1'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_SCHEMA' id='5ce427ba'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_SCHEMA' value='-25'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_SEQUENCE_KEY_SIZE' id='03634c3c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_SEQUENCE_KEY_SIZE' value='33'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_STORE' id='cd412fb2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_STORE' value='-29'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_STORE_MIGRATE' id='07a71604'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_STORE_MIGRATE' value='1'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_STORE_OPTIMISTIC' id='498dd4c6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_STORE_OPTIMISTIC' value='4'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_STORE_RELAXED' id='b2de0c66'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_STORE_RELAXED' value='2'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_TOO_LARGE' id='14e92be9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_TOO_LARGE' value='-21'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_TOO_LATE' id='b9c4a552'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_TOO_LATE' value='-6'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_UNAVAILABLE' id='d63d76b5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_UNAVAILABLE' value='-26'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_UNLIMITED' id='343c2e34'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_UNLIMITED' value='4294967295'/>
    </enum-decl>
    <enum-decl name='type_DUEQ_UNSUPPORTED' id='5a250f94'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_DUEQ_UNSUPPORTED' value='-24'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='320' id='b7bd1749'>
      <subrange length='10' type-id='f0981eeb' id='487da03a'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='Queue' size-in-bits='384' is-struct='yes' visibility='default' id='565ae030'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='b7bd1749' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='head' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='tail' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_completion' size-in-bits='768' is-struct='yes' visibility='default' id='ba5d17db'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tag' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='status' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='order_id' type-id='6653bb13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='number' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='key' type-id='12da2087' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_entry' size-in-bits='704' is-struct='yes' visibility='default' id='8c5cac1f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='body' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='body_len' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='key' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='reason' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='due_unix_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='visible_unix_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='attempts' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='state' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='group' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='behind_id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='priority' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_message' size-in-bits='704' is-struct='yes' visibility='default' id='00bdf368'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='body' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='body_len' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='key' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='due_unix_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='attempt' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='receipt' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='queue' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='group' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='reason' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='priority' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_order_fields' size-in-bits='192' is-struct='yes' visibility='default' id='e932d1e1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='business' type-id='49f79167' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='16'>
        <var-decl name='city' type-id='4e02d0a6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='channel' type-id='4a08da88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='year' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='sequence' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_orders_options' size-in-bits='256' is-struct='yes' visibility='default' id='0a5f80ad'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='time_zone' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_block' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='key_pattern' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_outgoing' size-in-bits='320' is-struct='yes' visibility='default' id='8bb36a8f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='body' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='body_len' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='key' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='delay_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='unix_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_queue_options' size-in-bits='320' is-struct='yes' visibility='default' id='c22f5de1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='lease_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_attempts' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='retry_ms' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='retry_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_send_options' size-in-bits='192' is-struct='yes' visibility='default' id='3c792b6a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='group' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='priority' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_sequence_options' size-in-bits='256' is-struct='yes' visibility='default' id='5d763e01'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='time_zone' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='last' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_block' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_stats' size-in-bits='704' is-struct='yes' visibility='default' id='34fcd2a0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ready' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='delayed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='leased' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='dead' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='oldest_ready_age_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='behind' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='oldest_lease_age_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='paused_until_unix_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='limit_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='limit_per_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_store_options' size-in-bits='192' is-struct='yes' visibility='default' id='4a55d24b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='max_connections' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='timeout_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dueq_workers_options' size-in-bits='256' is-struct='yes' visibility='default' id='3b9e2da5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='threads' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='log' type-id='b3493391' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_run_ms' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='Queue' type-id='565ae030' id='28348603'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='dueq_async' type-id='339ffd0b' id='73710632'/>
    <typedef-decl name='dueq_completion' type-id='ba5d17db' id='446dbe2c'/>
    <typedef-decl name='dueq_delay' type-id='2f48ae84' id='35d96481'/>
    <typedef-decl name='dueq_entry' type-id='8c5cac1f' id='64a74296'/>
    <typedef-decl name='dueq_feed' type-id='c57eb191' id='6d99d326'/>
    <typedef-decl name='dueq_item_fn' type-id='debb4ee8' id='2b76f07a'/>
    <typedef-decl name='dueq_log_fn' type-id='03e976a4' id='b3493391'/>
    <typedef-decl name='dueq_message' type-id='00bdf368' id='7699ffed'/>
    <typedef-decl name='dueq_message_fn' type-id='e8f4c8fa' id='cd134cba'/>
    <typedef-decl name='dueq_order_fields' type-id='e932d1e1' id='93f6b782'/>
    <typedef-decl name='dueq_orders' type-id='e1ffb810' id='c0d1b26f'/>
    <typedef-decl name='dueq_orders_options' type-id='0a5f80ad' id='95de876e'/>
    <typedef-decl name='dueq_outgoing' type-id='8bb36a8f' id='133e1628'/>
    <typedef-decl name='dueq_queue' type-id='4f1475fc' id='06b92499'/>
    <typedef-decl name='dueq_queue_options' type-id='c22f5de1' id='34252fbc'/>
    <typedef-decl name='dueq_ring' type-id='a384eb07' id='bbbaee64'/>
    <typedef-decl name='dueq_send_options' type-id='3c792b6a' id='b1d46da9'/>
    <typedef-decl name='dueq_sequence' type-id='ded4c3dc' id='7ef77aff'/>
    <typedef-decl name='dueq_sequence_options' type-id='5d763e01' id='d3779dfe'/>
    <typedef-decl name='dueq_stats' type-id='34fcd2a0' id='86b69f75'/>
    <typedef-decl name='dueq_store' type-id='16aa55ea' id='9778de9f'/>
    <typedef-decl name='dueq_store_options' type-id='4a55d24b' id='067d22de'/>
    <typedef-decl name='dueq_workers' type-id='b8aa7b18' id='ef6b2bb9'/>
    <typedef-decl name='dueq_workers_options' type-id='3b9e2da5' id='f0dfbe9c'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='28348603' size-in-bits='64' id='d443d176'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <pointer-type-def type-id='cacf0f16' size-in-bits='64' id='36b5e028'/>
    <qualified-type-def type-id='35d96481' const='yes' id='290ca7d1'/>
    <pointer-type-def type-id='290ca7d1' size-in-bits='64' id='99ec7021'/>
    <qualified-type-def type-id='64a74296' const='yes' id='bd2f3866'/>
    <pointer-type-def type-id='bd2f3866' size-in-bits='64' id='1d559fa4'/>
    <qualified-type-def type-id='95de876e' const='yes' id='b10e095e'/>
    <pointer-type-def type-id='b10e095e' size-in-bits='64' id='2d18e19c'/>
    <qualified-type-def type-id='133e1628' const='yes' id='645b5ef8'/>
    <pointer-type-def type-id='645b5ef8' size-in-bits='64' id='cdd64496'/>
    <qualified-type-def type-id='34252fbc' const='yes' id='d35b73cc'/>
    <pointer-type-def type-id='d35b73cc' size-in-bits='64' id='9ef77312'/>
    <qualified-type-def type-id='bbbaee64' const='yes' id='d5477ed4'/>
    <pointer-type-def type-id='d5477ed4' size-in-bits='64' id='bd8ce9da'/>
    <qualified-type-def type-id='b1d46da9' const='yes' id='043ba459'/>
    <pointer-type-def type-id='043ba459' size-in-bits='64' id='1ce3e109'/>
    <qualified-type-def type-id='d3779dfe' const='yes' id='b514caae'/>
    <pointer-type-def type-id='b514caae' size-in-bits='64' id='93bacdcc'/>
    <qualified-type-def type-id='067d22de' const='yes' id='ddd731ae'/>
    <pointer-type-def type-id='ddd731ae' size-in-bits='64' id='bdc2f2cc'/>
    <qualified-type-def type-id='f0dfbe9c' const='yes' id='7c62434c'/>
    <pointer-type-def type-id='7c62434c' size-in-bits='64' id='34b01992'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <pointer-type-def type-id='73710632' size-in-bits='64' id='a62d09db'/>
    <pointer-type-def type-id='a62d09db' size-in-bits='64' id='89e6a663'/>
    <pointer-type-def type-id='446dbe2c' size-in-bits='64' id='4a0f579b'/>
    <pointer-type-def type-id='35d96481' size-in-bits='64' id='e36a05d2'/>
    <pointer-type-def type-id='e36a05d2' size-in-bits='64' id='f7e76568'/>
    <pointer-type-def type-id='64a74296' size-in-bits='64' id='1e9e6237'/>
    <pointer-type-def type-id='1e9e6237' size-in-bits='64' id='505473a7'/>
    <pointer-type-def type-id='6d99d326' size-in-bits='64' id='7c82b4b9'/>
    <pointer-type-def type-id='7c82b4b9' size-in-bits='64' id='94c24369'/>
    <pointer-type-def type-id='7699ffed' size-in-bits='64' id='e0cbe93e'/>
    <qualified-type-def type-id='e0cbe93e' const='yes' id='e7432eb1'/>
    <pointer-type-def type-id='e7432eb1' size-in-bits='64' id='a9c25e01'/>
    <pointer-type-def type-id='e0cbe93e' size-in-bits='64' id='f4ffea7c'/>
    <pointer-type-def type-id='93f6b782' size-in-bits='64' id='b27d0469'/>
    <pointer-type-def type-id='c0d1b26f' size-in-bits='64' id='80dc0296'/>
    <pointer-type-def type-id='80dc0296' size-in-bits='64' id='96584df4'/>
    <pointer-type-def type-id='06b92499' size-in-bits='64' id='55f1a66a'/>
    <qualified-type-def type-id='55f1a66a' const='yes' id='32cee035'/>
    <pointer-type-def type-id='32cee035' size-in-bits='64' id='1aaad0cd'/>
    <pointer-type-def type-id='55f1a66a' size-in-bits='64' id='8b68b6c0'/>
    <pointer-type-def type-id='bbbaee64' size-in-bits='64' id='a8d6316f'/>
    <pointer-type-def type-id='a8d6316f' size-in-bits='64' id='0e2f8f9f'/>
    <pointer-type-def type-id='7ef77aff' size-in-bits='64' id='bafe60aa'/>
    <pointer-type-def type-id='bafe60aa' size-in-bits='64' id='de71e980'/>
    <pointer-type-def type-id='86b69f75' size-in-bits='64' id='b204e666'/>
    <pointer-type-def type-id='9778de9f' size-in-bits='64' id='db725618'/>
    <pointer-type-def type-id='db725618' size-in-bits='64' id='a6fdb0b6'/>
    <pointer-type-def type-id='ef6b2bb9' size-in-bits='64' id='7b56813e'/>
    <pointer-type-def type-id='7b56813e' size-in-bits='64' id='3d2d327c'/>
    <pointer-type-def type-id='dc342349' size-in-bits='64' id='08fa9b3d'/>
    <pointer-type-def type-id='a60c5d3b' size-in-bits='64' id='f2a3e40f'/>
    <pointer-type-def type-id='778b89b0' size-in-bits='64' id='f150163a'/>
    <pointer-type-def type-id='73c23aae' size-in-bits='64' id='a1487d98'/>
    <pointer-type-def type-id='22329a8d' size-in-bits='64' id='1c930c29'/>
    <pointer-type-def type-id='a3a8d203' size-in-bits='64' id='35288a1f'/>
    <pointer-type-def type-id='55603d0c' size-in-bits='64' id='eb7217ce'/>
    <pointer-type-def type-id='a13bee67' size-in-bits='64' id='62c47ceb'/>
    <pointer-type-def type-id='84757bd3' size-in-bits='64' id='5647cc9f'/>
    <pointer-type-def type-id='93b51472' size-in-bits='64' id='b4787534'/>
    <pointer-type-def type-id='74421076' size-in-bits='64' id='f3d3ef20'/>
    <pointer-type-def type-id='674750ee' size-in-bits='64' id='5958a7f0'/>
    <pointer-type-def type-id='4c3497cc' size-in-bits='64' id='55803cd6'/>
    <pointer-type-def type-id='b00c1c55' size-in-bits='64' id='8709ca69'/>
    <pointer-type-def type-id='75706a8d' size-in-bits='64' id='721b2a21'/>
    <pointer-type-def type-id='09f0797d' size-in-bits='64' id='5a7beaa1'/>
    <pointer-type-def type-id='c53d896a' size-in-bits='64' id='f4a06d34'/>
    <pointer-type-def type-id='9fe2bbf2' size-in-bits='64' id='dd674cbc'/>
    <pointer-type-def type-id='b2782985' size-in-bits='64' id='f67e18a9'/>
    <pointer-type-def type-id='35a305e2' size-in-bits='64' id='58dd9e7c'/>
    <pointer-type-def type-id='50e51ca0' size-in-bits='64' id='40aa4d7a'/>
    <pointer-type-def type-id='6e2dcd0e' size-in-bits='64' id='9ba911f8'/>
    <pointer-type-def type-id='6a5f6fac' size-in-bits='64' id='032b0b5e'/>
    <pointer-type-def type-id='117a5b9b' size-in-bits='64' id='87df3d37'/>
    <pointer-type-def type-id='dbb562ce' size-in-bits='64' id='53220038'/>
    <pointer-type-def type-id='11998c26' size-in-bits='64' id='0cc72f08'/>
    <pointer-type-def type-id='d0a03a98' size-in-bits='64' id='ce963592'/>
    <pointer-type-def type-id='868fe806' size-in-bits='64' id='2ddcac80'/>
    <pointer-type-def type-id='a4583623' size-in-bits='64' id='31393eaf'/>
    <pointer-type-def type-id='89aafcbb' size-in-bits='64' id='dd7759ef'/>
    <pointer-type-def type-id='df196741' size-in-bits='64' id='c7c57e75'/>
    <pointer-type-def type-id='0bdca01e' size-in-bits='64' id='7fba0a28'/>
    <pointer-type-def type-id='3e7fb20e' size-in-bits='64' id='e18d3d78'/>
    <pointer-type-def type-id='f496806b' size-in-bits='64' id='84b124e7'/>
    <pointer-type-def type-id='7f328037' size-in-bits='64' id='f542d0eb'/>
    <pointer-type-def type-id='c895148a' size-in-bits='64' id='f9f7927c'/>
    <pointer-type-def type-id='6b92ad91' size-in-bits='64' id='c14fa2fd'/>
    <pointer-type-def type-id='76556053' size-in-bits='64' id='23d1a0c7'/>
    <pointer-type-def type-id='0d390df2' size-in-bits='64' id='51fac6dc'/>
    <pointer-type-def type-id='603aefd6' size-in-bits='64' id='fe9c26e8'/>
    <pointer-type-def type-id='39a46b67' size-in-bits='64' id='bf5b3573'/>
    <pointer-type-def type-id='9dfdb60c' size-in-bits='64' id='36f603de'/>
    <pointer-type-def type-id='dcf28d3c' size-in-bits='64' id='fee10806'/>
    <pointer-type-def type-id='7f27d393' size-in-bits='64' id='e2d76f3f'/>
    <pointer-type-def type-id='20403da3' size-in-bits='64' id='22d8b367'/>
    <pointer-type-def type-id='3ec529a4' size-in-bits='64' id='72c7e6ae'/>
    <pointer-type-def type-id='7558e000' size-in-bits='64' id='cafc9af2'/>
    <pointer-type-def type-id='429436c0' size-in-bits='64' id='2308d152'/>
    <pointer-type-def type-id='f7684e55' size-in-bits='64' id='a7e67b81'/>
    <pointer-type-def type-id='75ab8b6f' size-in-bits='64' id='5dfac793'/>
    <pointer-type-def type-id='c4385644' size-in-bits='64' id='86d1e90e'/>
    <pointer-type-def type-id='37f1cbf4' size-in-bits='64' id='83c82a06'/>
    <pointer-type-def type-id='cb9d6778' size-in-bits='64' id='b0619cb2'/>
    <pointer-type-def type-id='fc654c0f' size-in-bits='64' id='907d9ab3'/>
    <pointer-type-def type-id='c52a6f85' size-in-bits='64' id='83e45de1'/>
    <pointer-type-def type-id='f3041405' size-in-bits='64' id='36904321'/>
    <pointer-type-def type-id='ef5828ca' size-in-bits='64' id='164dea1c'/>
    <pointer-type-def type-id='c98e46f9' size-in-bits='64' id='e069568d'/>
    <pointer-type-def type-id='1f002e89' size-in-bits='64' id='db39462d'/>
    <pointer-type-def type-id='0d4212fb' size-in-bits='64' id='db4afbdf'/>
    <pointer-type-def type-id='41cfcf60' size-in-bits='64' id='feb7a22a'/>
    <pointer-type-def type-id='e5c1b113' size-in-bits='64' id='013c028f'/>
    <pointer-type-def type-id='e01df393' size-in-bits='64' id='01dfb0d7'/>
    <pointer-type-def type-id='ee5cee6c' size-in-bits='64' id='e8b99106'/>
    <pointer-type-def type-id='48371527' size-in-bits='64' id='2af9463b'/>
    <pointer-type-def type-id='5cf69350' size-in-bits='64' id='e8f4c8fa'/>
    <pointer-type-def type-id='f11ef8e0' size-in-bits='64' id='f83b5172'/>
    <pointer-type-def type-id='0c319a47' size-in-bits='64' id='ccb77b5b'/>
    <pointer-type-def type-id='b8187f89' size-in-bits='64' id='ab63b135'/>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='167072ba' size-in-bits='64' id='4a985578'/>
    <pointer-type-def type-id='37064a8a' size-in-bits='64' id='e1ddbaa4'/>
    <pointer-type-def type-id='f1b82693' size-in-bits='64' id='290ebf6f'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='e7e120e7' size-in-bits='64' id='7015e50b'/>
    <pointer-type-def type-id='c8d84628' size-in-bits='64' id='0e1e3faa'/>
    <pointer-type-def type-id='d6f7b616' size-in-bits='64' id='f47abda8'/>
    <pointer-type-def type-id='2c116017' size-in-bits='64' id='2454dd43'/>
    <pointer-type-def type-id='9145ef8f' size-in-bits='64' id='a2f0dffb'/>
    <pointer-type-def type-id='83d7119f' size-in-bits='64' id='626d83db'/>
    <pointer-type-def type-id='b9338870' size-in-bits='64' id='b4b60982'/>
    <pointer-type-def type-id='c5643d0f' size-in-bits='64' id='99a9154b'/>
    <pointer-type-def type-id='6fb822d5' size-in-bits='64' id='9d8d90f1'/>
    <pointer-type-def type-id='fd67d443' size-in-bits='64' id='f2b890bf'/>
    <pointer-type-def type-id='60d93f92' size-in-bits='64' id='03e976a4'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <class-decl name='dueq_async' is-struct='yes' visibility='default' is-declaration-only='yes' id='339ffd0b'/>
    <class-decl name='dueq_delay' is-struct='yes' visibility='default' is-declaration-only='yes' id='2f48ae84'/>
    <class-decl name='dueq_feed' is-struct='yes' visibility='default' is-declaration-only='yes' id='c57eb191'/>
    <class-decl name='dueq_orders' is-struct='yes' visibility='default' is-declaration-only='yes' id='e1ffb810'/>
    <class-decl name='dueq_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='4f1475fc'/>
    <class-decl name='dueq_ring' is-struct='yes' visibility='default' is-declaration-only='yes' id='a384eb07'/>
    <class-decl name='dueq_sequence' is-struct='yes' visibility='default' is-declaration-only='yes' id='ded4c3dc'/>
    <class-decl name='dueq_store' is-struct='yes' visibility='default' is-declaration-only='yes' id='16aa55ea'/>
    <class-decl name='dueq_workers' is-struct='yes' visibility='default' is-declaration-only='yes' id='b8aa7b18'/>
    <class-decl name='sqlite3' is-struct='yes' visibility='default' is-declaration-only='yes' id='167072ba'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='abi_DUEQ_OK' type-id='ea88f60b' mangled-name='abi_DUEQ_OK' visibility='default' elf-symbol-id='abi_DUEQ_OK'/>
    <var-decl name='abi_DUEQ_EMPTY' type-id='efca0bf2' mangled-name='abi_DUEQ_EMPTY' visibility='default' elf-symbol-id='abi_DUEQ_EMPTY'/>
    <var-decl name='abi_DUEQ_FULL' type-id='629bd540' mangled-name='abi_DUEQ_FULL' visibility='default' elf-symbol-id='abi_DUEQ_FULL'/>
    <var-decl name='abi_DUEQ_CLOSED' type-id='d260bee9' mangled-name='abi_DUEQ_CLOSED' visibility='default' elf-symbol-id='abi_DUEQ_CLOSED'/>
    <var-decl name='abi_DUEQ_NOT_FOUND' type-id='eec7b645' mangled-name='abi_DUEQ_NOT_FOUND' visibility='default' elf-symbol-id='abi_DUEQ_NOT_FOUND'/>
    <var-decl name='abi_DUEQ_DUPLICATE' type-id='6230a6da' mangled-name='abi_DUEQ_DUPLICATE' visibility='default' elf-symbol-id='abi_DUEQ_DUPLICATE'/>
    <var-decl name='abi_DUEQ_TOO_LATE' type-id='b9c4a552' mangled-name='abi_DUEQ_TOO_LATE' visibility='default' elf-symbol-id='abi_DUEQ_TOO_LATE'/>
    <var-decl name='abi_DUEQ_LEASE_LOST' type-id='5ea5c69c' mangled-name='abi_DUEQ_LEASE_LOST' visibility='default' elf-symbol-id='abi_DUEQ_LEASE_LOST'/>
    <var-decl name='abi_DUEQ_BUSY' type-id='c1726dac' mangled-name='abi_DUEQ_BUSY' visibility='default' elf-symbol-id='abi_DUEQ_BUSY'/>
    <var-decl name='abi_DUEQ_OVERRAN' type-id='07243500' mangled-name='abi_DUEQ_OVERRAN' visibility='default' elf-symbol-id='abi_DUEQ_OVERRAN'/>
    <var-decl name='abi_DUEQ_DIED' type-id='302740bb' mangled-name='abi_DUEQ_DIED' visibility='default' elf-symbol-id='abi_DUEQ_DIED'/>
    <var-decl name='abi_DUEQ_INVALID' type-id='bacd618c' mangled-name='abi_DUEQ_INVALID' visibility='default' elf-symbol-id='abi_DUEQ_INVALID'/>
    <var-decl name='abi_DUEQ_TOO_LARGE' type-id='14e92be9' mangled-name='abi_DUEQ_TOO_LARGE' visibility='default' elf-symbol-id='abi_DUEQ_TOO_LARGE'/>
    <var-decl name='abi_DUEQ_EXHAUSTED' type-id='9d2bc190' mangled-name='abi_DUEQ_EXHAUSTED' visibility='default' elf-symbol-id='abi_DUEQ_EXHAUSTED'/>
    <var-decl name='abi_DUEQ_NO_MEMORY' type-id='9445d99c' mangled-name='abi_DUEQ_NO_MEMORY' visibility='default' elf-symbol-id='abi_DUEQ_NO_MEMORY'/>
    <var-decl name='abi_DUEQ_UNSUPPORTED' type-id='5a250f94' mangled-name='abi_DUEQ_UNSUPPORTED' visibility='default' elf-symbol-id='abi_DUEQ_UNSUPPORTED'/>
    <var-decl name='abi_DUEQ_SCHEMA' type-id='5ce427ba' mangled-name='abi_DUEQ_SCHEMA' visibility='default' elf-symbol-id='abi_DUEQ_SCHEMA'/>
    <var-decl name='abi_DUEQ_UNAVAILABLE' type-id='d63d76b5' mangled-name='abi_DUEQ_UNAVAILABLE' visibility='default' elf-symbol-id='abi_DUEQ_UNAVAILABLE'/>
    <var-decl name='abi_DUEQ_IN_DOUBT' type-id='5c61b8ab' mangled-name='abi_DUEQ_IN_DOUBT' visibility='default' elf-symbol-id='abi_DUEQ_IN_DOUBT'/>
    <var-decl name='abi_DUEQ_DENIED' type-id='86e07582' mangled-name='abi_DUEQ_DENIED' visibility='default' elf-symbol-id='abi_DUEQ_DENIED'/>
    <var-decl name='abi_DUEQ_STORE' type-id='cd412fb2' mangled-name='abi_DUEQ_STORE' visibility='default' elf-symbol-id='abi_DUEQ_STORE'/>
    <var-decl name='abi_DUEQ_FORKED' type-id='262ecc7c' mangled-name='abi_DUEQ_FORKED' visibility='default' elf-symbol-id='abi_DUEQ_FORKED'/>
    <var-decl name='abi_DUEQ_INTERNAL' type-id='908c105c' mangled-name='abi_DUEQ_INTERNAL' visibility='default' elf-symbol-id='abi_DUEQ_INTERNAL'/>
    <var-decl name='abi_DUEQ_ABORTED' type-id='afcbfe5c' mangled-name='abi_DUEQ_ABORTED' visibility='default' elf-symbol-id='abi_DUEQ_ABORTED'/>
    <var-decl name='abi_DUEQ_FOREVER' type-id='66786cec' mangled-name='abi_DUEQ_FOREVER' visibility='default' elf-symbol-id='abi_DUEQ_FOREVER'/>
    <var-decl name='abi_dueq_status_name' type-id='36b5e028' mangled-name='abi_dueq_status_name' visibility='default' elf-symbol-id='abi_dueq_status_name'/>
    <var-decl name='abi_dueq_last_error' type-id='e5f872ed' mangled-name='abi_dueq_last_error' visibility='default' elf-symbol-id='abi_dueq_last_error'/>
    <var-decl name='abi_dueq_version' type-id='e5f872ed' mangled-name='abi_dueq_version' visibility='default' elf-symbol-id='abi_dueq_version'/>
    <var-decl name='abi_DUEQ_RING_SPSC' type-id='e304fd51' mangled-name='abi_DUEQ_RING_SPSC' visibility='default' elf-symbol-id='abi_DUEQ_RING_SPSC'/>
    <var-decl name='abi_dueq_ring_new' type-id='2af9463b' mangled-name='abi_dueq_ring_new' visibility='default' elf-symbol-id='abi_dueq_ring_new'/>
    <var-decl name='abi_dueq_ring_push' type-id='83c82a06' mangled-name='abi_dueq_ring_push' visibility='default' elf-symbol-id='abi_dueq_ring_push'/>
    <var-decl name='abi_dueq_ring_pop' type-id='83c82a06' mangled-name='abi_dueq_ring_pop' visibility='default' elf-symbol-id='abi_dueq_ring_pop'/>
    <var-decl name='abi_dueq_ring_push_many' type-id='b0619cb2' mangled-name='abi_dueq_ring_push_many' visibility='default' elf-symbol-id='abi_dueq_ring_push_many'/>
    <var-decl name='abi_dueq_ring_pop_many' type-id='b0619cb2' mangled-name='abi_dueq_ring_pop_many' visibility='default' elf-symbol-id='abi_dueq_ring_pop_many'/>
    <var-decl name='abi_dueq_ring_len' type-id='290ebf6f' mangled-name='abi_dueq_ring_len' visibility='default' elf-symbol-id='abi_dueq_ring_len'/>
    <var-decl name='abi_dueq_ring_close' type-id='b4b60982' mangled-name='abi_dueq_ring_close' visibility='default' elf-symbol-id='abi_dueq_ring_close'/>
    <var-decl name='abi_dueq_ring_free' type-id='b4b60982' mangled-name='abi_dueq_ring_free' visibility='default' elf-symbol-id='abi_dueq_ring_free'/>
    <var-decl name='abi_DUEQ_DRAIN_ALL' type-id='681fa84d' mangled-name='abi_DUEQ_DRAIN_ALL' visibility='default' elf-symbol-id='abi_DUEQ_DRAIN_ALL'/>
    <var-decl name='abi_dueq_delay_new' type-id='e8b99106' mangled-name='abi_dueq_delay_new' visibility='default' elf-symbol-id='abi_dueq_delay_new'/>
    <var-decl name='abi_dueq_delay_add' type-id='58dd9e7c' mangled-name='abi_dueq_delay_add' visibility='default' elf-symbol-id='abi_dueq_delay_add'/>
    <var-decl name='abi_dueq_delay_take' type-id='f67e18a9' mangled-name='abi_dueq_delay_take' visibility='default' elf-symbol-id='abi_dueq_delay_take'/>
    <var-decl name='abi_dueq_delay_cancel' type-id='f4a06d34' mangled-name='abi_dueq_delay_cancel' visibility='default' elf-symbol-id='abi_dueq_delay_cancel'/>
    <var-decl name='abi_dueq_delay_reschedule' type-id='5a7beaa1' mangled-name='abi_dueq_delay_reschedule' visibility='default' elf-symbol-id='abi_dueq_delay_reschedule'/>
    <var-decl name='abi_dueq_delay_peek' type-id='dd674cbc' mangled-name='abi_dueq_delay_peek' visibility='default' elf-symbol-id='abi_dueq_delay_peek'/>
    <var-decl name='abi_dueq_delay_drain' type-id='40aa4d7a' mangled-name='abi_dueq_delay_drain' visibility='default' elf-symbol-id='abi_dueq_delay_drain'/>
    <var-decl name='abi_dueq_delay_fd' type-id='8709ca69' mangled-name='abi_dueq_delay_fd' visibility='default' elf-symbol-id='abi_dueq_delay_fd'/>
    <var-decl name='abi_dueq_delay_len' type-id='e1ddbaa4' mangled-name='abi_dueq_delay_len' visibility='default' elf-symbol-id='abi_dueq_delay_len'/>
    <var-decl name='abi_dueq_delay_close' type-id='7015e50b' mangled-name='abi_dueq_delay_close' visibility='default' elf-symbol-id='abi_dueq_delay_close'/>
    <var-decl name='abi_dueq_delay_free' type-id='7015e50b' mangled-name='abi_dueq_delay_free' visibility='default' elf-symbol-id='abi_dueq_delay_free'/>
    <var-decl name='abi_DUEQ_STORE_MIGRATE' type-id='07a71604' mangled-name='abi_DUEQ_STORE_MIGRATE' visibility='default' elf-symbol-id='abi_DUEQ_STORE_MIGRATE'/>
    <var-decl name='abi_DUEQ_STORE_RELAXED' type-id='b2de0c66' mangled-name='abi_DUEQ_STORE_RELAXED' visibility='default' elf-symbol-id='abi_DUEQ_STORE_RELAXED'/>
    <var-decl name='abi_DUEQ_STORE_OPTIMISTIC' type-id='498dd4c6' mangled-name='abi_DUEQ_STORE_OPTIMISTIC' visibility='default' elf-symbol-id='abi_DUEQ_STORE_OPTIMISTIC'/>
    <var-decl name='abi_dueq_store_open' type-id='f150163a' mangled-name='abi_dueq_store_open' visibility='default' elf-symbol-id='abi_dueq_store_open'/>
    <var-decl name='abi_dueq_store_free' type-id='9d8d90f1' mangled-name='abi_dueq_store_free' visibility='default' elf-symbol-id='abi_dueq_store_free'/>
    <var-decl name='abi_dueq_sql_enqueue' type-id='db39462d' mangled-name='abi_dueq_sql_enqueue' visibility='default' elf-symbol-id='abi_dueq_sql_enqueue'/>
    <var-decl name='abi_dueq_sql_dequeue' type-id='db4afbdf' mangled-name='abi_dueq_sql_dequeue' visibility='default' elf-symbol-id='abi_dueq_sql_dequeue'/>
    <var-decl name='abi_dueq_ack' type-id='2ddcac80' mangled-name='abi_dueq_ack' visibility='default' elf-symbol-id='abi_dueq_ack'/>
    <var-decl name='abi_dueq_ack_many' type-id='ce963592' mangled-name='abi_dueq_ack_many' visibility='default' elf-symbol-id='abi_dueq_ack_many'/>
    <var-decl name='abi_dueq_retry' type-id='dd7759ef' mangled-name='abi_dueq_retry' visibility='default' elf-symbol-id='abi_dueq_retry'/>
    <var-decl name='abi_dueq_fail' type-id='31393eaf' mangled-name='abi_dueq_fail' visibility='default' elf-symbol-id='abi_dueq_fail'/>
    <var-decl name='abi_dueq_defer' type-id='dd7759ef' mangled-name='abi_dueq_defer' visibility='default' elf-symbol-id='abi_dueq_defer'/>
    <var-decl name='abi_dueq_release' type-id='2ddcac80' mangled-name='abi_dueq_release' visibility='default' elf-symbol-id='abi_dueq_release'/>
    <var-decl name='abi_dueq_repeat_at' type-id='dd7759ef' mangled-name='abi_dueq_repeat_at' visibility='default' elf-symbol-id='abi_dueq_repeat_at'/>
    <var-decl name='abi_dueq_bury' type-id='31393eaf' mangled-name='abi_dueq_bury' visibility='default' elf-symbol-id='abi_dueq_bury'/>
    <var-decl name='abi_dueq_extend' type-id='dd7759ef' mangled-name='abi_dueq_extend' visibility='default' elf-symbol-id='abi_dueq_extend'/>
    <var-decl name='abi_dueq_message_free' type-id='2454dd43' mangled-name='abi_dueq_message_free' visibility='default' elf-symbol-id='abi_dueq_message_free'/>
    <var-decl name='abi_DUEQ_MAX_BODY' type-id='7d6bafea' mangled-name='abi_DUEQ_MAX_BODY' visibility='default' elf-symbol-id='abi_DUEQ_MAX_BODY'/>
    <var-decl name='abi_DUEQ_MAX_KEY' type-id='13e937cd' mangled-name='abi_DUEQ_MAX_KEY' visibility='default' elf-symbol-id='abi_DUEQ_MAX_KEY'/>
    <var-decl name='abi_DUEQ_MAX_NAME' type-id='6c477375' mangled-name='abi_DUEQ_MAX_NAME' visibility='default' elf-symbol-id='abi_DUEQ_MAX_NAME'/>
    <var-decl name='abi_DUEQ_MAX_REASON' type-id='32d1ce92' mangled-name='abi_DUEQ_MAX_REASON' visibility='default' elf-symbol-id='abi_DUEQ_MAX_REASON'/>
    <var-decl name='abi_DUEQ_MAX_BATCH' type-id='1c252f22' mangled-name='abi_DUEQ_MAX_BATCH' visibility='default' elf-symbol-id='abi_DUEQ_MAX_BATCH'/>
    <var-decl name='abi_DUEQ_MAX_RETRY_WAITS' type-id='fa3ebbe5' mangled-name='abi_DUEQ_MAX_RETRY_WAITS' visibility='default' elf-symbol-id='abi_DUEQ_MAX_RETRY_WAITS'/>
    <var-decl name='abi_DUEQ_UNLIMITED' type-id='343c2e34' mangled-name='abi_DUEQ_UNLIMITED' visibility='default' elf-symbol-id='abi_DUEQ_UNLIMITED'/>
    <var-decl name='abi_DUEQ_ONLY_LATER' type-id='4052e3ce' mangled-name='abi_DUEQ_ONLY_LATER' visibility='default' elf-symbol-id='abi_DUEQ_ONLY_LATER'/>
    <var-decl name='abi_DUEQ_EVEN_RETRYING' type-id='4d7e2854' mangled-name='abi_DUEQ_EVEN_RETRYING' visibility='default' elf-symbol-id='abi_DUEQ_EVEN_RETRYING'/>
    <var-decl name='abi_dueq_queue_open' type-id='83e45de1' mangled-name='abi_dueq_queue_open' visibility='default' elf-symbol-id='abi_dueq_queue_open'/>
    <var-decl name='abi_dueq_receive' type-id='72c7e6ae' mangled-name='abi_dueq_receive' visibility='default' elf-symbol-id='abi_dueq_receive'/>
    <var-decl name='abi_dueq_receive_many' type-id='cafc9af2' mangled-name='abi_dueq_receive_many' visibility='default' elf-symbol-id='abi_dueq_receive_many'/>
    <var-decl name='abi_dueq_cancel' type-id='84b124e7' mangled-name='abi_dueq_cancel' visibility='default' elf-symbol-id='abi_dueq_cancel'/>
    <var-decl name='abi_dueq_delete' type-id='84b124e7' mangled-name='abi_dueq_delete' visibility='default' elf-symbol-id='abi_dueq_delete'/>
    <var-decl name='abi_dueq_reschedule' type-id='f9f7927c' mangled-name='abi_dueq_reschedule' visibility='default' elf-symbol-id='abi_dueq_reschedule'/>
    <var-decl name='abi_dueq_reschedule_at' type-id='f9f7927c' mangled-name='abi_dueq_reschedule_at' visibility='default' elf-symbol-id='abi_dueq_reschedule_at'/>
    <var-decl name='abi_dueq_queue_close' type-id='626d83db' mangled-name='abi_dueq_queue_close' visibility='default' elf-symbol-id='abi_dueq_queue_close'/>
    <var-decl name='abi_dueq_queue_free' type-id='626d83db' mangled-name='abi_dueq_queue_free' visibility='default' elf-symbol-id='abi_dueq_queue_free'/>
    <var-decl name='abi_DUEQ_MAX_PRIORITY' type-id='17ba0d5a' mangled-name='abi_DUEQ_MAX_PRIORITY' visibility='default' elf-symbol-id='abi_DUEQ_MAX_PRIORITY'/>
    <var-decl name='abi_DUEQ_REPLACE' type-id='02684477' mangled-name='abi_DUEQ_REPLACE' visibility='default' elf-symbol-id='abi_DUEQ_REPLACE'/>
    <var-decl name='abi_dueq_send' type-id='86d1e90e' mangled-name='abi_dueq_send' visibility='default' elf-symbol-id='abi_dueq_send'/>
    <var-decl name='abi_dueq_send_at' type-id='86d1e90e' mangled-name='abi_dueq_send_at' visibility='default' elf-symbol-id='abi_dueq_send_at'/>
    <var-decl name='abi_dueq_send_many' type-id='fe9c26e8' mangled-name='abi_dueq_send_many' visibility='default' elf-symbol-id='abi_dueq_send_many'/>
    <var-decl name='abi_dueq_send_with' type-id='51fac6dc' mangled-name='abi_dueq_send_with' visibility='default' elf-symbol-id='abi_dueq_send_with'/>
    <var-decl name='abi_dueq_queue_pause' type-id='22d8b367' mangled-name='abi_dueq_queue_pause' visibility='default' elf-symbol-id='abi_dueq_queue_pause'/>
    <var-decl name='abi_dueq_queue_resume' type-id='e18d3d78' mangled-name='abi_dueq_queue_resume' visibility='default' elf-symbol-id='abi_dueq_queue_resume'/>
    <var-decl name='abi_dueq_queue_limit' type-id='a7e67b81' mangled-name='abi_dueq_queue_limit' visibility='default' elf-symbol-id='abi_dueq_queue_limit'/>
    <var-decl name='abi_dueq_schedule' type-id='f542d0eb' mangled-name='abi_dueq_schedule' visibility='default' elf-symbol-id='abi_dueq_schedule'/>
    <var-decl name='abi_dueq_unschedule' type-id='84b124e7' mangled-name='abi_dueq_unschedule' visibility='default' elf-symbol-id='abi_dueq_unschedule'/>
    <var-decl name='abi_DUEQ_READY' type-id='05357ca0' mangled-name='abi_DUEQ_READY' visibility='default' elf-symbol-id='abi_DUEQ_READY'/>
    <var-decl name='abi_DUEQ_DELAYED' type-id='8e2a3d0d' mangled-name='abi_DUEQ_DELAYED' visibility='default' elf-symbol-id='abi_DUEQ_DELAYED'/>
    <var-decl name='abi_DUEQ_LEASED' type-id='fee82beb' mangled-name='abi_DUEQ_LEASED' visibility='default' elf-symbol-id='abi_DUEQ_LEASED'/>
    <var-decl name='abi_DUEQ_DEAD' type-id='a68a2413' mangled-name='abi_DUEQ_DEAD' visibility='default' elf-symbol-id='abi_DUEQ_DEAD'/>
    <var-decl name='abi_DUEQ_BEHIND' type-id='056aa385' mangled-name='abi_DUEQ_BEHIND' visibility='default' elf-symbol-id='abi_DUEQ_BEHIND'/>
    <var-decl name='abi_dueq_queue_stats' type-id='bf5b3573' mangled-name='abi_dueq_queue_stats' visibility='default' elf-symbol-id='abi_dueq_queue_stats'/>
    <var-decl name='abi_dueq_queue_list' type-id='36f603de' mangled-name='abi_dueq_queue_list' visibility='default' elf-symbol-id='abi_dueq_queue_list'/>
    <var-decl name='abi_dueq_queue_find' type-id='23d1a0c7' mangled-name='abi_dueq_queue_find' visibility='default' elf-symbol-id='abi_dueq_queue_find'/>
    <var-decl name='abi_dueq_entry_free' type-id='0e1e3faa' mangled-name='abi_dueq_entry_free' visibility='default' elf-symbol-id='abi_dueq_entry_free'/>
    <var-decl name='abi_dueq_redrive' type-id='c14fa2fd' mangled-name='abi_dueq_redrive' visibility='default' elf-symbol-id='abi_dueq_redrive'/>
    <var-decl name='abi_dueq_queue_redrive' type-id='5dfac793' mangled-name='abi_dueq_queue_redrive' visibility='default' elf-symbol-id='abi_dueq_queue_redrive'/>
    <var-decl name='abi_dueq_queue_purge' type-id='fee10806' mangled-name='abi_dueq_queue_purge' visibility='default' elf-symbol-id='abi_dueq_queue_purge'/>
    <var-decl name='abi_DUEQ_DONE' type-id='35ae8bc5' mangled-name='abi_DUEQ_DONE' visibility='default' elf-symbol-id='abi_DUEQ_DONE'/>
    <var-decl name='abi_DUEQ_RETRY' type-id='e36c6d85' mangled-name='abi_DUEQ_RETRY' visibility='default' elf-symbol-id='abi_DUEQ_RETRY'/>
    <var-decl name='abi_DUEQ_BURY' type-id='bd7028c9' mangled-name='abi_DUEQ_BURY' visibility='default' elf-symbol-id='abi_DUEQ_BURY'/>
    <var-decl name='abi_dueq_queue_work' type-id='e2d76f3f' mangled-name='abi_dueq_queue_work' visibility='default' elf-symbol-id='abi_dueq_queue_work'/>
    <var-decl name='abi_dueq_queues_work' type-id='7fba0a28' mangled-name='abi_dueq_queues_work' visibility='default' elf-symbol-id='abi_dueq_queues_work'/>
    <var-decl name='abi_dueq_delay_work' type-id='721b2a21' mangled-name='abi_dueq_delay_work' visibility='default' elf-symbol-id='abi_dueq_delay_work'/>
    <var-decl name='abi_dueq_workers_close' type-id='f2b890bf' mangled-name='abi_dueq_workers_close' visibility='default' elf-symbol-id='abi_dueq_workers_close'/>
    <var-decl name='abi_dueq_workers_stop' type-id='013c028f' mangled-name='abi_dueq_workers_stop' visibility='default' elf-symbol-id='abi_dueq_workers_stop'/>
    <var-decl name='abi_dueq_workers_free' type-id='f2b890bf' mangled-name='abi_dueq_workers_free' visibility='default' elf-symbol-id='abi_dueq_workers_free'/>
    <var-decl name='abi_DUEQ_ORDER_ID_SIZE' type-id='fb136193' mangled-name='abi_DUEQ_ORDER_ID_SIZE' visibility='default' elf-symbol-id='abi_DUEQ_ORDER_ID_SIZE'/>
    <var-decl name='abi_dueq_orders_open' type-id='164dea1c' mangled-name='abi_dueq_orders_open' visibility='default' elf-symbol-id='abi_dueq_orders_open'/>
    <var-decl name='abi_dueq_orders_next' type-id='c7c57e75' mangled-name='abi_dueq_orders_next' visibility='default' elf-symbol-id='abi_dueq_orders_next'/>
    <var-decl name='abi_dueq_order_split' type-id='a1487d98' mangled-name='abi_dueq_order_split' visibility='default' elf-symbol-id='abi_dueq_order_split'/>
    <var-decl name='abi_dueq_orders_free' type-id='a2f0dffb' mangled-name='abi_dueq_orders_free' visibility='default' elf-symbol-id='abi_dueq_orders_free'/>
    <var-decl name='abi_DUEQ_SEQUENCE_KEY_SIZE' type-id='03634c3c' mangled-name='abi_DUEQ_SEQUENCE_KEY_SIZE' visibility='default' elf-symbol-id='abi_DUEQ_SEQUENCE_KEY_SIZE'/>
    <var-decl name='abi_dueq_sequence_open' type-id='36904321' mangled-name='abi_dueq_sequence_open' visibility='default' elf-symbol-id='abi_dueq_sequence_open'/>
    <var-decl name='abi_dueq_sequence_next' type-id='907d9ab3' mangled-name='abi_dueq_sequence_next' visibility='default' elf-symbol-id='abi_dueq_sequence_next'/>
    <var-decl name='abi_dueq_sequence_free' type-id='99a9154b' mangled-name='abi_dueq_sequence_free' visibility='default' elf-symbol-id='abi_dueq_sequence_free'/>
    <var-decl name='abi_dueq_feed_new' type-id='2308d152' mangled-name='abi_dueq_feed_new' visibility='default' elf-symbol-id='abi_dueq_feed_new'/>
    <var-decl name='abi_dueq_feed_fd' type-id='53220038' mangled-name='abi_dueq_feed_fd' visibility='default' elf-symbol-id='abi_dueq_feed_fd'/>
    <var-decl name='abi_dueq_feed_next' type-id='9ba911f8' mangled-name='abi_dueq_feed_next' visibility='default' elf-symbol-id='abi_dueq_feed_next'/>
    <var-decl name='abi_dueq_feed_end' type-id='032b0b5e' mangled-name='abi_dueq_feed_end' visibility='default' elf-symbol-id='abi_dueq_feed_end'/>
    <var-decl name='abi_dueq_feed_defer' type-id='87df3d37' mangled-name='abi_dueq_feed_defer' visibility='default' elf-symbol-id='abi_dueq_feed_defer'/>
    <var-decl name='abi_dueq_feed_stop' type-id='0cc72f08' mangled-name='abi_dueq_feed_stop' visibility='default' elf-symbol-id='abi_dueq_feed_stop'/>
    <var-decl name='abi_dueq_feed_free' type-id='f47abda8' mangled-name='abi_dueq_feed_free' visibility='default' elf-symbol-id='abi_dueq_feed_free'/>
    <var-decl name='abi_dueq_async_new' type-id='feb7a22a' mangled-name='abi_dueq_async_new' visibility='default' elf-symbol-id='abi_dueq_async_new'/>
    <var-decl name='abi_dueq_async_send' type-id='5647cc9f' mangled-name='abi_dueq_async_send' visibility='default' elf-symbol-id='abi_dueq_async_send'/>
    <var-decl name='abi_dueq_async_cancel' type-id='62c47ceb' mangled-name='abi_dueq_async_cancel' visibility='default' elf-symbol-id='abi_dueq_async_cancel'/>
    <var-decl name='abi_dueq_async_reschedule' type-id='eb7217ce' mangled-name='abi_dueq_async_reschedule' visibility='default' elf-symbol-id='abi_dueq_async_reschedule'/>
    <var-decl name='abi_dueq_async_reschedule_at' type-id='eb7217ce' mangled-name='abi_dueq_async_reschedule_at' visibility='default' elf-symbol-id='abi_dueq_async_reschedule_at'/>
    <var-decl name='abi_dueq_async_order' type-id='35288a1f' mangled-name='abi_dueq_async_order' visibility='default' elf-symbol-id='abi_dueq_async_order'/>
    <var-decl name='abi_dueq_async_sequence' type-id='b4787534' mangled-name='abi_dueq_async_sequence' visibility='default' elf-symbol-id='abi_dueq_async_sequence'/>
    <var-decl name='abi_dueq_async_fd' type-id='f3d3ef20' mangled-name='abi_dueq_async_fd' visibility='default' elf-symbol-id='abi_dueq_async_fd'/>
    <var-decl name='abi_dueq_async_next' type-id='55803cd6' mangled-name='abi_dueq_async_next' visibility='default' elf-symbol-id='abi_dueq_async_next'/>
    <var-decl name='abi_dueq_async_stop' type-id='5958a7f0' mangled-name='abi_dueq_async_stop' visibility='default' elf-symbol-id='abi_dueq_async_stop'/>
    <var-decl name='abi_dueq_async_free' type-id='1c930c29' mangled-name='abi_dueq_async_free' visibility='default' elf-symbol-id='abi_dueq_async_free'/>
    <var-decl name='abi_dueq_store_join_sqlite' type-id='01dfb0d7' mangled-name='abi_dueq_store_join_sqlite' visibility='default' elf-symbol-id='abi_dueq_store_join_sqlite'/>
    <var-decl name='abi_dueq_store_join_odbc' type-id='f83b5172' mangled-name='abi_dueq_store_join_odbc' visibility='default' elf-symbol-id='abi_dueq_store_join_odbc'/>
    <var-decl name='abi_dueq_ack_in' type-id='e069568d' mangled-name='abi_dueq_ack_in' visibility='default' elf-symbol-id='abi_dueq_ack_in'/>
    <var-decl name='abi_dueq_classic_enqueue' type-id='ccb77b5b' mangled-name='abi_dueq_classic_enqueue' visibility='default' elf-symbol-id='abi_dueq_classic_enqueue'/>
    <var-decl name='abi_dueq_classic_dequeue' type-id='ab63b135' mangled-name='abi_dueq_classic_dequeue' visibility='default' elf-symbol-id='abi_dueq_classic_dequeue'/>
    <var-decl name='abi_enqueue' type-id='08fa9b3d' mangled-name='abi_enqueue' visibility='default' elf-symbol-id='abi_enqueue'/>
    <var-decl name='abi_dequeue' type-id='f2a3e40f' mangled-name='abi_dequeue' visibility='default' elf-symbol-id='abi_dequeue'/>
    <function-decl name='dueq_status_name' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='dueq_last_error' visibility='default' binding='global' size-in-bits='64'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='dueq_version' visibility='default' binding='global' size-in-bits='64'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='dueq_ring_new' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='0e2f8f9f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_ring_push' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a8d6316f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_ring_pop' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a8d6316f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_ring_push_many' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a8d6316f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_ring_pop_many' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a8d6316f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_ring_len' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='bd8ce9da'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='dueq_ring_close' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a8d6316f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_ring_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a8d6316f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_delay_new' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='f7e76568'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delay_add' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delay_take' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delay_cancel' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delay_reschedule' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delay_peek' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delay_drain' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delay_fd' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delay_len' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='99ec7021'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='dueq_delay_close' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_delay_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_store_open' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='bdc2f2cc'/>
      <parameter type-id='a6fdb0b6'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_store_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='db725618'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_sql_enqueue' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='db725618'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_sql_dequeue' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='db725618'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_ack' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e0cbe93e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_ack_many' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a9c25e01'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_retry' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_fail' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_defer' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_release' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e0cbe93e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_repeat_at' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_bury' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_extend' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_message_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e0cbe93e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_queue_open' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='db725618'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9ef77312'/>
      <parameter type-id='8b68b6c0'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_receive' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='f4ffea7c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_receive_many' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='f4ffea7c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_cancel' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delete' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_reschedule' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_reschedule_at' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_close' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_queue_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_send' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_send_at' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_send_many' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='cdd64496'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_send_with' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='cdd64496'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1ce3e109'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_pause' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_resume' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_limit' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_schedule' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_unschedule' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_stats' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='b204e666'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_list' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='1d559fa4'/>
      <parameter type-id='505473a7'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_find' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='505473a7'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_entry_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='1e9e6237'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_redrive' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_redrive' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_purge' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queue_work' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='cd134cba'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='34b01992'/>
      <parameter type-id='3d2d327c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_queues_work' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='1aaad0cd'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cd134cba'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='34b01992'/>
      <parameter type-id='3d2d327c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_delay_work' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='2b76f07a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='34b01992'/>
      <parameter type-id='3d2d327c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_workers_close' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='7b56813e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_workers_stop' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='7b56813e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_workers_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='7b56813e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_orders_open' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='db725618'/>
      <parameter type-id='2d18e19c'/>
      <parameter type-id='96584df4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_orders_next' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='80dc0296'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='26a90f95'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_order_split' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b27d0469'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_orders_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='80dc0296'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_sequence_open' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='db725618'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='93bacdcc'/>
      <parameter type-id='de71e980'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_sequence_next' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='bafe60aa'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='26a90f95'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_sequence_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='bafe60aa'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_feed_new' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='94c24369'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_feed_fd' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_feed_next' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='f4ffea7c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_feed_end' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_feed_defer' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_feed_stop' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_feed_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='7c82b4b9'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dueq_async_new' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='db725618'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='89e6a663'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_send' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='cdd64496'/>
      <parameter type-id='1ce3e109'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_cancel' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_reschedule' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_reschedule_at' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_order' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='80dc0296'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_sequence' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='bafe60aa'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_fd' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_next' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='4a0f579b'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_stop' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_async_free' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='a62d09db'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_store_join_sqlite' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='4a985578'/>
      <parameter type-id='a6fdb0b6'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_store_join_odbc' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a6fdb0b6'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_ack_in' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='db725618'/>
      <parameter type-id='e0cbe93e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_classic_enqueue' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='dueq_classic_dequeue' visibility='default' binding='global' size-in-bits='64'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='cacf0f16'>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='dc342349'>
      <parameter type-id='d443d176'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='a60c5d3b'>
      <parameter type-id='d443d176'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='778b89b0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='bdc2f2cc'/>
      <parameter type-id='a6fdb0b6'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='73c23aae'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b27d0469'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='22329a8d'>
      <parameter type-id='a62d09db'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='a3a8d203'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='80dc0296'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='55603d0c'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='a13bee67'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='84757bd3'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='cdd64496'/>
      <parameter type-id='1ce3e109'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='93b51472'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='bafe60aa'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='674750ee'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='74421076'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='4c3497cc'>
      <parameter type-id='a62d09db'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='4a0f579b'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='b00c1c55'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='09f0797d'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='c53d896a'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='75706a8d'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='2b76f07a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='34b01992'/>
      <parameter type-id='3d2d327c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='b2782985'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='35a305e2'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='9fe2bbf2'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='50e51ca0'>
      <parameter type-id='e36a05d2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='6e2dcd0e'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='f4ffea7c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='117a5b9b'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='6a5f6fac'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='11998c26'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='dbb562ce'>
      <parameter type-id='7c82b4b9'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='d0a03a98'>
      <parameter type-id='a9c25e01'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='868fe806'>
      <parameter type-id='e0cbe93e'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='a4583623'>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='89aafcbb'>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='df196741'>
      <parameter type-id='80dc0296'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='26a90f95'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='0bdca01e'>
      <parameter type-id='1aaad0cd'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cd134cba'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='34b01992'/>
      <parameter type-id='3d2d327c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='3e7fb20e'>
      <parameter type-id='55f1a66a'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='f496806b'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='7f328037'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='c895148a'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='6b92ad91'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='76556053'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='505473a7'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='0d390df2'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='cdd64496'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1ce3e109'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='603aefd6'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='cdd64496'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='39a46b67'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='b204e666'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='7f27d393'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='cd134cba'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='34b01992'/>
      <parameter type-id='3d2d327c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='20403da3'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='9dfdb60c'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='1d559fa4'/>
      <parameter type-id='505473a7'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='3ec529a4'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='f4ffea7c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='7558e000'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='f4ffea7c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='dcf28d3c'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='75ab8b6f'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='429436c0'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='94c24369'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='f7684e55'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='c4385644'>
      <parameter type-id='55f1a66a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='37f1cbf4'>
      <parameter type-id='a8d6316f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='cb9d6778'>
      <parameter type-id='a8d6316f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='fc654c0f'>
      <parameter type-id='bafe60aa'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='26a90f95'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='c52a6f85'>
      <parameter type-id='db725618'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9ef77312'/>
      <parameter type-id='8b68b6c0'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='f3041405'>
      <parameter type-id='db725618'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='93bacdcc'/>
      <parameter type-id='de71e980'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='ef5828ca'>
      <parameter type-id='db725618'/>
      <parameter type-id='2d18e19c'/>
      <parameter type-id='96584df4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='c98e46f9'>
      <parameter type-id='db725618'/>
      <parameter type-id='e0cbe93e'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='1f002e89'>
      <parameter type-id='db725618'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='0d4212fb'>
      <parameter type-id='db725618'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='41cfcf60'>
      <parameter type-id='db725618'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='89e6a663'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='e5c1b113'>
      <parameter type-id='7b56813e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='e01df393'>
      <parameter type-id='4a985578'/>
      <parameter type-id='a6fdb0b6'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='ee5cee6c'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='f7e76568'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='48371527'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='0e2f8f9f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='5cf69350'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e0cbe93e'/>
      <parameter type-id='26a90f95'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='f11ef8e0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a6fdb0b6'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='0c319a47'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='b8187f89'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='37064a8a'>
      <parameter type-id='99ec7021'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='f1b82693'>
      <parameter type-id='bd8ce9da'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='e7e120e7'>
      <parameter type-id='e36a05d2'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c8d84628'>
      <parameter type-id='1e9e6237'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d6f7b616'>
      <parameter type-id='7c82b4b9'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2c116017'>
      <parameter type-id='e0cbe93e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='9145ef8f'>
      <parameter type-id='80dc0296'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='83d7119f'>
      <parameter type-id='55f1a66a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='b9338870'>
      <parameter type-id='a8d6316f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5643d0f'>
      <parameter type-id='bafe60aa'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='6fb822d5'>
      <parameter type-id='db725618'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='fd67d443'>
      <parameter type-id='7b56813e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='60d93f92'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
