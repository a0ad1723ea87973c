"""JMESPath queries, which read JSON of any shape, and the advice that offers one."""
