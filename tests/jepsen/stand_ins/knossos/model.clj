(ns knossos.model
  "Stands in for Knossos's namespace. The checker reads only a model's class and fields."
  (:refer-clojure :exclude [set]))

(defrecord NoOp [])
(defrecord Register [value])
(defrecord CASRegister [value])
(defrecord Mutex [locked?])
(defrecord MultiRegister [])
(defrecord Set [s])
(defrecord UnorderedQueue [pending])
(defrecord FIFOQueue [pending])

(def noop (->NoOp))
(defn register [& [value]] (->Register value))
(defn cas-register [& [value]] (->CASRegister value))
(def mutex (partial ->Mutex false))
(def multi-register map->MultiRegister)
(def set (partial ->Set #{}))
(def unordered-queue (partial ->UnorderedQueue nil))
(def fifo-queue (partial ->FIFOQueue nil))
